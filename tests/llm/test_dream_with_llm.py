from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.services.health import dream
from mnemo_tui.services.memories import queries

PARAPHRASES = ("Use uv to manage Python packages", "Python packages are managed with uv")


def test_paraphrases_merge_only_once_the_model_has_worded_them(mnemo, add, llm):
    for text in PARAPHRASES:
        add(text)
    assert dream.run(mnemo).steps == []
    llm.script = ["Manage Python packages with uv"]
    dream.run(mnemo)
    kept, copy = queries.load(mnemo, [1, 2])
    assert (kept.text, copy.status) == ("Manage Python packages with uv", Status.CONSOLIDATED)
    assert dream.run(mnemo).steps == []


def test_private_and_differing_texts_are_not_offered_to_it(mnemo, add, llm):
    add(PARAPHRASES[0])
    add(PARAPHRASES[1], privacy=Privacy.PRIVATE)
    add("Tokens expire after 15 minutes")
    add("Tokens expire after 30 minutes")
    assert dream.run(mnemo).steps == []
    assert llm.requests == []
