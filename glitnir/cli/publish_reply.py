from evidence.ontology.published import Published
from governance.judgment.report import ReviewReport


class PublishReply(Published):
    review: ReviewReport | None  # that the catalog now waits for
