"""Where a tour of The Next War comes to what random play on its sample seldom does."""

from tests.support import new_campaign

# Nobody defends it, and the Pact's marines stand in its hex, so it can be captured.
_LOST_PORT = {"id": "lost-port", "name": "Lost Port", "side": "nato", "kind": "port", "hex": "N3820"}
DETOURS = [({"sites": [*new_campaign("next-war")["scenario"]["sites"], _LOST_PORT]}, ())]
