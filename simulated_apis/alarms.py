"""A clock whose alarms repeat every week."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from simulated_apis.dates import TimeOfDay, Weekdays
from simulated_apis.display import show
from simulated_apis.phrases import WEEK, Weekday, _, option, sentences
from simulated_apis.service import Receipt, Rejected, Service, World

AlarmTime = Annotated[TimeOfDay, Field(description="The time of day, like 09:15")]


class Clock(World):
    alarms: dict[Weekday, list[TimeOfDay]] = Field(default_factory=dict)

    def report(self, message: str) -> Receipt:
        rows = [
            {_("Day"): option(day), _("Rings at"): show(sorted(self.alarms[day]))}
            for day in WEEK
            if self.alarms.get(day)
        ]
        return Receipt(message=message if rows else sentences([message, _("None is set now.")]), rows=rows)

    def facts(self) -> Iterator[str]:
        for day, times in self.alarms.items():
            yield from (f"alarm on {day} at {show(time)}" for time in set(times))

    def panel(self) -> list[Receipt]:
        return [self.report(_("Your alarms."))]


alarms = Service("alarms", Clock)


@alarms.action(says=_("List your alarms"))
def list_alarms(clock: Clock) -> Receipt:
    """Show every alarm that is set."""
    return clock.report(_("These are your alarms."))


@alarms.action(says=_("Set an alarm for {time} on {days}"), writes=True)
def create_alarm(clock: Clock, time: AlarmTime, days: Weekdays) -> Receipt:
    """Set an alarm that rings every week on the chosen days."""
    for day in days:
        clock.alarms[day] = sorted({*clock.alarms.get(day, []), time})
    return clock.report(_("The alarm is set."))


@alarms.action(says=_("Cancel the {time} alarm on {days}"), writes=True)
def cancel_alarm(clock: Clock, time: AlarmTime, days: Weekdays) -> Receipt:
    """Remove an alarm from the chosen days. It still rings on its other days."""
    for day in days:
        if time not in clock.alarms.get(day, []):
            raise Rejected(
                _("There is no {time} alarm on {day}, so nothing was cancelled.", time=time, day=option(day))
            )
        clock.alarms[day] = [other for other in clock.alarms[day] if other != time]
    return clock.report(_("The alarm is cancelled."))
