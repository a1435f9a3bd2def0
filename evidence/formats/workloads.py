"""What a workload runs, and how much it can serve."""

import re
from typing import Literal

from evidence.formats.values import Value, is_hidden

# Where each type keeps its number of replicas; for one that scales itself, the most it may have.
_REPLICAS = {
    **{kind: ["spec.replicas"] for kind in ("Deployment", "StatefulSet", "ReplicaSet")},
    "HorizontalPodAutoscaler": ["spec.maxReplicas"],
    "aws_ecs_service": ["desired_count"],
    "aws_autoscaling_group": ["max_size"],
    "aws_eks_node_group": ["scaling_config.max_size"],
    "azurerm_kubernetes_cluster_node_pool": ["max_count", "node_count"],
    "google_container_node_pool": [
        *("autoscaling.total_max_node_count", "autoscaling.max_node_count", "node_count")
    ],
}
_QUANTITY = re.compile(r"\+?(\d{1,20}\.?\d*|\.\d+)(?:[eE]([-+]?\d{1,2})|([KMGTPE]i|[numkMGTPE]))?")
_SCALES = {sign: 1000.0**power for power, sign in enumerate("num kMGTPE", start=-3)}
_SCALES |= {f"{sign}i": 1024.0**power for power, sign in enumerate("KMGTPE", start=1)}


def _at(value: Value, *path: str) -> Value:
    for step in path:
        if type(value) is list and len(value) == 1:  # Terraform's nested block
            (value,) = value
        if type(value) is not dict:
            return value if is_hidden(value) else None
        value = value.get(step)
    return value


def _pod_spec(kind: str, manifest: Value) -> Value:
    if kind == "Pod":
        return _at(manifest, "spec")
    job = ("spec", "jobTemplate") if kind == "CronJob" else ()
    return _at(manifest, *job, "spec", "template", "spec")


def pod_of(kind: str, manifest: Value) -> Value:
    """The pod's spec, with its init and ephemeral containers among `containers`."""
    spec = _pod_spec(kind, manifest)
    if type(spec) is not dict:
        return spec
    containers: list[Value] = []
    for name in ("containers", "initContainers", "ephemeralContainers"):
        listed = spec.get(name, [])
        containers += listed if type(listed) is list else [listed]
    return spec | {"containers": containers}


def replicas(kind: str, manifest: Value) -> float | None:
    stated = [_at(manifest, *path.split(".")) for path in _REPLICAS.get(kind, ["replicas"])]
    return quantity(next(filter(None, stated), stated[-1]))


def per_replica(
    kind: str, manifest: Value, measure: Literal["cpu", "memory", "replicas"]
) -> float | None:
    """Cores or bytes that each replica is sure to get; None if the manifest does not say."""
    if measure == "replicas":
        return 1.0
    containers = _at(_pod_spec(kind, manifest), "containers")
    if type(containers) is not list:
        return None
    # With a limit and no request, Kubernetes requests the limit.
    amounts = [
        _at(each, "resources", "requests", measure)
        or _at(each, "resources", "limits", measure)
        or 0
        for each in containers
    ]
    numbers = [number for amount in amounts if (number := quantity(amount)) is not None]
    return sum(numbers) if len(numbers) == len(amounts) and any(numbers) else None


def quantity(value: Value) -> float | None:
    """A Kubernetes quantity such as `250m`, `1.5` or `64Mi`."""
    if type(value) not in (str, int, float) or not (match := _QUANTITY.fullmatch(str(value))):
        return None
    return float(f"{match[1]}e{match[2] or 0}") * _SCALES[match[3] or " "]
