"""Without onnxruntime or tokenizers, search goes by keywords and says why."""

import json

import pytest

FACT = "Invoices are retried by the nightly billing worker"


@pytest.mark.parametrize(
    ("library", "fault"),
    [("onnxruntime", "missing"), ("onnxruntime", "broken"), ("tokenizers", "broken")],
)
def test_keywords_work_and_the_library_is_named(library, fault, with_model, add, cli, write):
    add(FACT)
    if fault == "missing":
        shadow = write("path/sitecustomize.py", f"import sys; sys.modules['{library}'] = None")
        cause = f"{library} is not installed"
    else:
        shadow = write(f"path/{library}.py", "raise ImportError('libgomp.so.1 was not found')")
        cause = f"{library} cannot be loaded (libgomp.so.1 was not found)"
    env = {"PYTHONPATH": str(shadow.parent)}
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": FACT})

    assert FACT in cli("search", "invoices", env=env).stdout
    assert FACT in cli("hook", stdin=event, env=env).stdout
    assert cause in cli("doctor", env=env).stdout
    assert cause in cli("model", "download", code=1, env=env).stderr
    assert cause in cli("model", "download", "--judge", code=1, env=env).stderr
    cli("lint", env=env)
