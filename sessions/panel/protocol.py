"""What the facilitator settles about the cards. It travels in packs."""

from dataclasses import dataclass

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.panel.roster import MAX_TEXT_LENGTH

ROAD_LIMITS_KMH = (20, 140)


@dataclass(frozen=True)
class CardSettings:
    briefing: str = ""
    """The facilitator's own words, shown before the first card."""
    road_limit_kmh: float | None = None
    """The limit of the road on the cards. None leaves it to the expert's unit of speed."""
    requires_full_form: bool = False

    def __post_init__(self) -> None:
        if len(self.briefing.strip()) > MAX_TEXT_LENGTH:
            raise InputError(Message("panel.text_too_long", most=MAX_TEXT_LENGTH))
        least, most = ROAD_LIMITS_KMH
        if self.road_limit_kmh is not None and not least <= self.road_limit_kmh <= most:
            raise InputError(Message("panel.road_limit_range", least=least, most=most))
