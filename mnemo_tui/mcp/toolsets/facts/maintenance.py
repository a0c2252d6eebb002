"""The actions of `fact_store` that look at the whole store."""

from collections import Counter

from mnemo_tui.core.display import one_line
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.mcp.toolsets.facts import shapes
from mnemo_tui.mcp.toolsets.facts.call import Call
from mnemo_tui.mcp.toolsets.facts.shapes import Shape
from mnemo_tui.services.facts import lookup, maintenance

_PREVIEW = 100


def contradict(call: Call) -> Shape:
    results = [
        {
            "factA": shapes.fact(each.older),
            "factB": shapes.fact(each.newer),
            "entityOverlap": round(each.name_overlap, 3),
            "contentSimilarity": round(each.similarity, 3),
            "contradictionScore": round(each.score, 3),
            "sharedEntities": each.shared_names,
        }
        for each in maintenance.contradictions(call.mnemo, call.limit, call.progress)
    ]
    return shapes.counted("results", results)


def learn(call: Call) -> Shape:
    learned = maintenance.learn(call.mnemo, call.progress)
    return {
        "promoted": learned.promoted,
        "demoted": learned.demoted,
        "aged": 0,
        "removed": 0,
        "unchanged": learned.unchanged,
        "long_facts": [
            _sized(each) | {"penalty": 0, "has_summary": each.summary is not None}
            for each in maintenance.audit(call.mnemo).long
        ],
    }


def audit(call: Call) -> Shape:
    found = maintenance.audit(call.mnemo)
    return {
        "total_facts": found.total,
        "long_without_summary": [_sized(each) for each in found.long if each.summary is None],
        "low_helpful_rate": [
            {
                "id": each.id,
                "rate": round(maintenance.helpful_rate(each), 3),
                "retrieval_count": each.access_count,
            }
            for each in found.unhelpful
        ],
        "aging_candidates": [
            {"id": each.id, "last_retrieved_at": shapes.local_time(each.last_accessed_at)}
            for each in found.aging
        ],
    }


def dream(call: Call) -> Shape:
    merges = maintenance.consolidate(call.mnemo, call.progress)
    facts = lookup.most_trusted(call.mnemo, min_trust=0)
    count = max(len(facts), 1)
    by_rules = not call.mnemo.config.llm.base_url
    return {
        "merged": len(merges),
        "compressed": 0,
        "reclassified": 0,
        "deleted": 0,
        "mergeDetails": merges,
        "fallback": by_rules,
        "fallbackReason": "no language model is configured" if by_rules else None,
        "health": {
            "total": len(facts),
            "avg_trust": round(sum(each.trust for each in facts) / count, 2),
            "avg_length": round(sum(len(each.text) for each in facts) / count),
            "coverage": dict(Counter(each.category for each in facts)),
        },
    }


def cleanup(call: Call) -> Shape:
    oversized = [
        {
            "fact_id": each.id,
            "length": len(each.text),
            "preview": one_line(each.summary or each.text, _PREVIEW),
            "category": each.category,
        }
        for each in maintenance.audit(call.mnemo).oversized
    ]
    return shapes.counted("oversized", oversized)


def _sized(fact: Memory) -> Shape:
    return {"id": fact.id, "content_length": len(fact.text)}
