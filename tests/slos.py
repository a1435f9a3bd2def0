"""OpenSLO documents."""


def metric(query):
    return {"metricSource": {"type": "Prometheus", "spec": {"query": query}}}


def ratio(counter=True, **queries):
    return {"ratioMetric": {"counter": counter} | {name: metric(q) for name, q in queries.items()}}


def slo(indicator, goal=None, method="Occurrences", window="30m"):
    spec = {
        "service": "checkout",
        "indicator": indicator and {"metadata": {"name": "it"}, "spec": indicator},
        "timeWindow": [{"duration": window, "isRolling": True}],
        "budgetingMethod": method,
        "objectives": [goal or {"target": 0.99}],
    }
    return {"apiVersion": "openslo/v1", "kind": "SLO", "metadata": {"name": "slo"}, "spec": spec}
