import os
import sys
import time
from contextlib import closing

import pytest

from core.isolation import ChildDiedError, Sandbox


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ((time.sleep, 3600), TimeoutError),
        ((os._exit, 9), ChildDiedError),
        ((int, "x"), ValueError),
        pytest.param(
            (bytearray, 2**31),
            ChildDiedError,
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory"),
        ),
    ],
)
def test_a_failure_costs_that_call_only(call, error):
    seconds = 6 if error is TimeoutError else None
    with closing(Sandbox(seconds, memory_bytes=2**30)) as sandbox:
        with pytest.raises(error):
            sandbox.call(*call)
        assert sandbox.call(os.getpid) != os.getpid()
