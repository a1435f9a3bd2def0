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
