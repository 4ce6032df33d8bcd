import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UnavailableError
from core.inference import conversion, hub
from core.inference.manifest import NETWORK_FILE, Role
from core.inference.model import batches_by_length, load_model
from core.inference.networks import NETWORKS
from core.inference.runtimes import onnx_runtime, pad, torch_runtime
from tests.support.servers import free_port

TEXTS = ["the ferry", "a refund of the parking permit, 15 days a year", "boiler"]


@pytest.mark.parametrize("role", Role)
def test_the_converted_model_agrees_with_torch_on_new_text(settings, role):
    model = load_model(role, settings)
    original = torch_runtime(NETWORKS[role](hub.fetch(getattr(settings, role))), "cpu")
    batch = pad(model.tokenizer.encode_batch(TEXTS), model.manifest.padding_id)
    np.testing.assert_allclose(model.runtime(batch), original(batch), atol=0.05)


def test_a_harmless_conversion_is_int8(settings):
    assert load_model(Role.EMBEDDER, settings).manifest.precision.startswith("int8")


def test_a_model_that_int8_harms_runs_wider(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(conversion, "TOLERANCE", 1e-5)
    network = NETWORKS[Role.EMBEDDER](hub.fetch(settings.embedder))
    batch = pad(network.tokenizer.backend_tokenizer.encode_batch(TEXTS), 0)

    precision, _ = conversion.write_narrowest(network, [batch], tmp_path)

    assert precision == "float32"
    converted = onnx_runtime(tmp_path / NETWORK_FILE)(batch)
    np.testing.assert_allclose(converted, torch_runtime(network, "cpu")(batch), atol=1e-5)


def test_outputs_come_back_in_the_order_of_the_texts(settings):
    model = load_model(Role.EMBEDDER, settings)
    alone = np.concatenate([model.run_texts([text]) for text in TEXTS])
    np.testing.assert_allclose(model.run_texts(TEXTS), alone, atol=0.02)


@given(st.lists(st.integers(1, 2000)))
def test_batches_hold_every_text_once(lengths):
    batches = list(batches_by_length(lengths))
    assert all(batches)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))


def test_a_copy_of_a_model_has_its_fingerprint(settings, tmp_path):
    copy = shutil.copytree(settings.reader, tmp_path / "copy")
    assert hub.fingerprint([copy]) == load_model(Role.READER, settings).manifest.fingerprint
    assert hub.fingerprint([copy]) != load_model(Role.EMBEDDER, settings).manifest.fingerprint


def test_an_encoder_without_a_trained_head_is_no_reader(settings):
    with pytest.raises(UnavailableError, match=r"not trained for this job.*QUOTH_READER"):
        load_model(Role.READER, settings.model_copy(update={"reader": settings.embedder}))


def test_a_damaged_conversion_is_named(settings, tmp_path):
    cache = shutil.copytree(settings.model_cache, tmp_path / "cache")
    for network in cache.glob(f"reader-*/{NETWORK_FILE}"):
        network.write_bytes(b"cut short")
    with pytest.raises(UnavailableError, match=r"delete .*reader-"):
        load_model(Role.READER, settings.model_copy(update={"model_cache": cache}))


def test_an_unreachable_hub_is_named(settings, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(UnavailableError, match=r"could not be downloaded.*QUOTH_READER"):
        load_model(Role.READER, settings.model_copy(update={"reader": "some/reader"}))
