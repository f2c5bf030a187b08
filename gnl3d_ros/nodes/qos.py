"""Topics that match what the other side offers or asks, since a mismatch delivers nothing."""

import time
import zlib
from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription

try:
    from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import PublisherEventCallbacks, SubscriptionEventCallbacks

DISCOVERY_SECONDS = 0.25
_IDLE_SECONDS = 10.0
_REMEMBERED = 64  # messages, beyond a subscription's depth


class Offer(NamedTuple):
    """What a publisher promises."""

    reliable: bool
    latched: bool

    def profile(self, depth: int) -> QoSProfile:
        return QoSProfile(
            depth=depth,
            reliability=(
                ReliabilityPolicy.RELIABLE if self.reliable else ReliabilityPolicy.BEST_EFFORT
            ),
            durability=(
                DurabilityPolicy.TRANSIENT_LOCAL if self.latched else DurabilityPolicy.VOLATILE
            ),
        )


VOLATILE = Offer(reliable=True, latched=False)
LATCHED = Offer(reliable=True, latched=True)
BEST_EFFORT = Offer(reliable=False, latched=False)


def latched_publisher(node: Node, kind: type, name: str) -> Publisher:
    """A publisher whose last message reaches late subscribers."""
    # It suits every reliability and durability, and each warning would lengthen every wait.
    quiet = PublisherEventCallbacks(use_default_callbacks=False)
    return node.create_publisher(kind, name, LATCHED.profile(1), event_callbacks=quiet)


class Topic:
    """A topic to subscribe to, and what its publishers offer."""

    def __init__(self, node: Node, kind: type, name: str, depth: int) -> None:
        self._node, self._kind, self._name, self._depth = node, kind, name, depth
        # The graph takes a name as it is, without remapping it.
        self._full_name = node.resolve_topic_name(name)

    def _offers(self) -> set[Offer]:
        publishers = self._node.get_publishers_info_by_topic(self._full_name)
        return {
            Offer(
                reliable=publisher.qos_profile.reliability != ReliabilityPolicy.BEST_EFFORT,
                latched=publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL,
            )
            for publisher in publishers
            if publisher.topic_type.endswith(f"/{self._kind.__name__}")
        }

    def _subscribe(
        self,
        offer: Offer,
        callback: Callable[[Any], None],
        raw: bool = False,
        group: CallbackGroup | None = None,
    ) -> Subscription:
        # rclpy would warn of each mismatch that another subscription makes up for.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        profile = offer.profile(self._depth)
        return self._node.create_subscription(
            self._kind,
            self._name,
            callback,
            profile,
            callback_group=group,
            event_callbacks=quiet,
            raw=raw,
        )


class Listener(Topic):
    """Hears each message of a topic once, with one subscription for each kind of offer.

    A `standing` listener hears reliable publishers from their first message, without the delay
    of finding them.
    """

    def __init__(
        self,
        node: Node,
        kind: type,
        name: str,
        callback: Callable[[Any], None],
        depth: int,
        standing: bool = False,
    ) -> None:
        super().__init__(node, kind, name, depth)
        self._callback = callback
        self._standing = {VOLATILE} if standing else set()
        self._subscriptions: dict[Offer, Subscription] = {}
        self._needed_at: dict[Offer, float] = {}
        self._heard: OrderedDict[tuple[int, int], Counter[Offer]] = OrderedDict()
        self.refresh()

    @property
    def idle(self) -> bool:
        """Whether every publisher has been gone for a while."""
        return not self._subscriptions

    def refresh(self) -> None:
        """Follow the publishers that are there now."""
        now = time.monotonic()
        for offer in self._offers() | self._standing:
            self._needed_at[offer] = now
            if offer not in self._subscriptions:
                receive = partial(self._receive, offer)
                self._subscriptions[offer] = self._subscribe(offer, receive, raw=True)
        for offer in list(self._subscriptions):
            if now - self._needed_at[offer] > _IDLE_SECONDS:
                self._node.destroy_subscription(self._subscriptions.pop(offer))
                for counts in self._heard.values():
                    del counts[offer]

    def _receive(self, offer: Offer, data: bytes) -> None:
        # A strong publisher also matches the weaker subscriptions, and rclpy does not say who sent
        # a message. So the nth copy of some bytes counts from whichever subscription has it first.
        self._needed_at[offer] = time.monotonic()
        digest = (len(data), zlib.crc32(data))
        counts = self._heard[digest] = self._heard.pop(digest, Counter())
        if len(self._heard) > self._depth + _REMEMBERED:
            self._heard.popitem(last=False)
        delivered = max(counts.values(), default=0)
        counts[offer] += 1
        if counts[offer] > delivered:
            self._callback(deserialize_message(data, self._kind))
