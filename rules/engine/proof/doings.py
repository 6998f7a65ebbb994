"""What a ruling lets stand or lays down, where the rules alone would give something else."""

from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.log.records import ShownEvent
from rules.prose import counted, listed


def doing_of(ruling: list[ShownEvent]) -> list[str]:
    """One line, or none. `ruling` has all its events."""
    head = ruling[0]
    orders = head.input.data if head.input else {}
    shares = (each.data for each in ruling if isinstance(each.data, HistoryCorrected))
    flagged = {part.action for share in shares for part in share.replacements if part.how == "flagged"}
    kept, adjusted = (
        len(each) if isinstance(each := orders.get(name), list) else 0 for name in ("keep", "adjust")
    )
    done = [
        *(["keeps later play as it was"] if orders.get("later_actions") == "keep" else []),
        *([f"keeps {counted(kept, 'action')} as played"] if kept else []),
        *([f"lets {counted(len(flagged), 'action')} stand that the rules now refuse"] if flagged else []),
        *([f"adjusts {counted(adjusted, 'value')}"] if adjusted else []),
    ]
    return [f"Entry {head.seq} {listed(done)}. {head.text}"] if done else []
