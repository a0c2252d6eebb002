from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.text import citations
from mnemo_tui.services.memories import admission, checkpoints
from mnemo_tui.services.search import explicit
from mnemo_tui.services.search.reconstruct import reconstruct


def rebuilt(mnemo, query, limit=10):
    return reconstruct(mnemo, query, explicit.search(mnemo, query, limit=limit))


def in_session(name):
    return {"origin": Origin(session=name)}


def test_hits_are_widened_by_chain_cluster_graph_and_narrative(mnemo, agent, add):
    old = add("The job queue runs on Redis", **in_session("a"))
    draft = Draft(
        text='The job queue runs on "JetStream". It needs three nodes.', **in_session("b")
    )
    hit = admission.store(mnemo, draft, replaces=old.id).memory
    absorbed = add("Jobs go through JetStream", status=Status.CONSOLIDATED, successor=hit.uuid)
    neighbour = add('Maya operates "JetStream"', **in_session("c"))
    sibling = add("We also dropped the cron box", **in_session("b"))
    add("A private remark from that day", privacy=Privacy.PRIVATE, **in_session("b"))
    add("Unrelated altogether", **in_session("d"))

    result = rebuilt(agent, "job queue", limit=1)

    assert {source.id: source.via for source in result.sources} == {
        hit.id: "search",
        old.id: "supersede_chain",
        absorbed.id: "cluster",
        neighbour.id: "graph",
        sibling.id: "narrative",
    }
    assert result.text.splitlines()[:2] == [
        f'The job queue runs on "JetStream". [#{hit.id}] It needs three nodes. [#{hit.id}]',
        f"No longer true: The job queue runs on Redis [#{old.id}]",
    ]
    assert result.method == "extractive"


def test_a_contradiction_is_reported_and_costs_confidence(mnemo, add):
    first = add("The gateway listens on port 8410")
    before = rebuilt(mnemo, "gateway port")
    second = add("The gateway listens on port 9000")
    after = rebuilt(mnemo, "gateway port")
    assert [each.memory_ids for each in after.contradictions] == [(first.id, second.id)]
    assert after.confidence < before.confidence


def test_open_loops_that_bear_on_the_question_come_along(mnemo, add):
    add("Invoices are retried nightly")
    checkpoints.save(mnemo, "Billing work", open_loops=["Cap invoice retries", "Fix the logo"])
    assert rebuilt(mnemo, "invoices").open_loops == ("Cap invoice retries",)


def test_an_open_loop_comes_without_the_private_text_that_it_quotes(mnemo, add, llm):
    add("Invoices are retried nightly")
    hidden = add("Quillon never pays", privacy=Privacy.PRIVATE)
    checkpoints.save(mnemo, "Billing work", open_loops=[f"Hold invoices: {hidden.text}"])
    assert rebuilt(mnemo, "invoices").open_loops == ("Hold invoices: [private]",)
    assert "Hold invoices" in llm.received
    assert "Quillon" not in llm.received


def test_with_no_hits_nothing_is_made_up(mnemo):
    result = rebuilt(mnemo, "anything")
    assert (result.text, result.sources, result.confidence) == ("", (), 0)


def test_a_language_models_sentences_are_kept_only_with_true_citations(mnemo, add, llm):
    memory = add("Invoices are retried by the nightly worker")
    true, invented = f"The nightly worker retries invoices [#{memory.id}].", "Refunds too [#99]."
    llm.script = [f"{true} {invented}"]
    result = rebuilt(mnemo, "invoices")
    assert (result.method, result.text) == ("llm", true.rstrip("."))
    llm.script = [invented, "Invoices are retried, with no citation."]
    assert rebuilt(mnemo, "invoices").method == "extractive"


def test_a_citation_must_support_its_sentence():
    sources = {1: "发票由夜间任务重试 3 次"}
    text = "没有出处的一句。夜间任务重试发票 [#1]。发票重试 5 次 [#1]。用户喜欢帆船 [#1]。"
    assert citations.grounded_sentences(text, sources) == (["夜间任务重试发票 [#1]"], 0.25)


def test_a_citation_does_not_support_its_own_denial():
    sources = {1: "The nightly worker retries invoices"}
    denial = "The nightly worker never retries invoices [#1]."
    assert citations.grounded_sentences(denial, sources) == ([], 0)


def test_a_sentence_that_starts_in_lower_case_is_cited_too(mnemo, add):
    add("Lock files are committed, e.g. in web. pnpm writes them")
    expected = "Lock files are committed, e.g. in web. [#1] pnpm writes them [#1]"
    assert rebuilt(mnemo, "lock files").text == expected
