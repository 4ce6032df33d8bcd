import numpy as np

from core.answering.confidence import FittedRater, MarginRater, choose_rater
from core.inference.manifest import Role
from core.settings import SHIPPED_WEIGHTS, Settings

SHIPPED = FittedRater.model_validate_json((SHIPPED_WEIGHTS / "confidence.json").read_bytes()).models


def test_weights_never_rate_for_a_model_that_they_were_not_fitted_with():
    def rater(models):
        return choose_rater(Settings(), models)

    assert rater(SHIPPED).models == SHIPPED
    assert set(rater(SHIPPED | {Role.EMBEDDER: "other"}).models) == {Role.READER, Role.JUDGE}
    assert set(rater({Role.READER: SHIPPED[Role.READER]}).models) == {Role.READER}
    assert isinstance(rater(SHIPPED | {Role.READER: "other"}), MarginRater)


def test_without_weights_a_span_must_clearly_beat_no_answer():
    rows = [{"passage_margin": margin, "passage_quote_gap": 0} for margin in (-5, 1, 12)]
    np.testing.assert_array_equal(MarginRater().rate(rows).confidence > 0.5, [False, False, True])
