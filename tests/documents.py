"""Graph and catalog documents."""

import yaml


def entity(kind, name, metadata=None, **spec):
    return {
        "apiVersion": "backstage.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": name, **(metadata or {})},
        "spec": spec,
    }


def component(name, owner="commerce", **spec):
    return entity("Component", name, type="service", owner=owner, **spec)


def intent(kind, name, **spec):
    return {"apiVersion": "glitnir/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def rule(require, severity="high", name="the-rule", message="Keep the rule.", **spec):
    spec |= {"severity": severity, "require": require, "message": message}
    return intent("ArchitectureConstraint", name, **spec)


def profile(**spec):
    return intent("ReviewProfile", "default", **spec)


def as_yaml(*documents):
    return yaml.dump_all(documents, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)


def metrics(**spec):
    return intent("EvidenceSource", "metrics", **{"provider": "prometheus"} | spec)


def trusted(*kinds, sender="pipeline", **spec):
    return intent("EvidenceSource", sender, senders=[sender], kinds=list(kinds), **spec)


def availability(subject="checkout", **spec):
    spec = {"target": 0.99, "indicator": {"source": "metrics", "query": "good_share"}} | spec
    return intent("ServiceObjective", f"{subject}-availability", subject=subject, **spec)


def budget(subject="checkout", monthly=1000, **spec):
    return intent("CostObjective", f"{subject}-budget", subject=subject, monthly=monthly, **spec)


def recovery(subject="checkout", **spec):
    spec = {"rto": "1h", "rpo": "5m"} | spec
    return intent("RecoveryObjective", f"{subject}-recovery", subject=subject, **spec)


def deployment(name="checkout", replicas=4, cpu="500m", **container):
    container = {
        "name": "app",
        "image": "app:1",
        "resources": {"requests": {"cpu": cpu}},
    } | container
    spec = {"replicas": replicas, "template": {"spec": {"containers": [container]}}}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def manifests(*objects):
    return as_yaml(*objects).encode()
