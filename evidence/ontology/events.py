"""The steward's topics."""

from evidence.ledger.topics import Agent, FactDigest, Message, topic


@topic("graph.published", Agent.STEWARD)
class GraphPublished(Message, frozen=True):
    number: int
    content: FactDigest
    receipt: FactDigest


@topic("catalog.published", Agent.STEWARD)
class CatalogPublished(Message, frozen=True):
    number: int
    content: FactDigest
    receipt: FactDigest
