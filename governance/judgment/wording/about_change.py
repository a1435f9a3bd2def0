"""Reasons that lie in the change itself."""

from evidence.formats.language import gettext as _
from evidence.formats.language import ngettext


def templates(code: str, n: int) -> tuple[str, str] | None:
    match code:
        case "rule_failed":
            return ngettext(
                "%(count)s critical or high check fails: %(names)s.",
                "%(count)s critical or high checks fail: %(names)s.",
                n,
            ), _("Fix the critical and high findings, then plan again.")
        case "rule_error":
            return ngettext(
                "%(count)s check ended in an error: %(names)s.",
                "%(count)s checks ended in an error: %(names)s.",
                n,
            ), _("Correct the rule. An attribute that can be null needs has() before it is read.")
        case "secret_hides_answer":
            return ngettext(
                "A secret hides the answer to %(count)s critical or high check: %(names)s.",
                "Secrets hide the answers to %(count)s critical or high checks: %(names)s.",
                n,
            ), _("Keep secrets out of the attribute that the rule reads, or narrow the rule.")
        case "resource_destroyed":
            return ngettext(
                "%(count)s resource is destroyed: %(names)s.",
                "%(count)s resources are destroyed: %(names)s.",
                n,
            ), _("Have an owner confirm that nothing still needs what is destroyed.")
        case "resource_replaced":
            return ngettext(
                "%(count)s resource is destroyed and made anew: %(names)s.",
                "%(count)s resources are destroyed and made anew: %(names)s.",
                n,
            ), _("Have an owner confirm the replacement, or list its type under `routineTypes`.")
        case "resource_forgotten":
            return ngettext(
                "%(count)s resource stays in place but is no longer managed: %(names)s.",
                "%(count)s resources stay in place but are no longer managed: %(names)s.",
                n,
            ), _("Have an owner confirm who looks after what is forgotten.")
        case "medium_rule_failed":
            return ngettext(
                "%(count)s medium check fails: %(names)s.",
                "%(count)s medium checks fail: %(names)s.",
                n,
            ), _("Fix the medium findings, or have an owner accept them.")
        case "preexisting_failure":
            return ngettext(
                "%(count)s check already failed before this change: %(names)s.",
                "%(count)s checks already failed before this change: %(names)s.",
                n,
            ), _("Fix the pre-existing findings here, or have an owner accept them for now.")
        case "rule_unknown":
            return ngettext(
                "%(count)s check cannot be answered from the plan: %(names)s.",
                "%(count)s checks cannot be answered from the plan: %(names)s.",
                n,
            ), _("Set the unknown values in the configuration, or check them after the apply.")
        case "provisioner_runs":
            return ngettext(
                "%(count)s resource has a provisioner that may run: %(names)s.",
                "%(count)s resources have provisioners that may run: %(names)s.",
                n,
            ), _("Have an owner read the provisioner's commands.")
        case "action_invoked":
            return ngettext(
                "%(count)s provider action is invoked: %(names)s.",
                "%(count)s provider actions are invoked: %(names)s.",
                n,
            ), _("Have an owner confirm what the action does.")
        case "action_unfamiliar":
            return ngettext(
                "%(count)s resource has an action that Glitnir does not know: %(names)s.",
                "%(count)s resources have actions that Glitnir does not know: %(names)s.",
                n,
            ), _("Have an owner read that part of the plan.")
        case "plan_partial":
            return _("The plan says that it is partial, so more changes will follow it."), _(
                "Plan without -target, or have an owner accept the partial plan."
            )
        case "no_rule_applied":
            return _("No rule applies to anything that changes: %(names)s."), _(
                "Add a rule for these types to the catalog, or have an owner read the plan."
            )
        case "blast_radius_exceeded":
            return _("The change is larger than its action type allows: %(names)s."), _(
                "Split the change, or have an owner accept its size."
            )
        case "base_unknown":
            return _("What was there before is unknown, so deletions cannot be seen."), _(
                "Give the manifests that are applied now with `--base FILE`."
            )
    return None
