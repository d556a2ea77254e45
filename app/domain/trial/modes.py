"""The ways in which an assistant can work through a task."""

from typing import Literal, get_args

Executor = Literal["predefined", "sequential", "hierarchical", "search"]
Mode = Literal[Executor, "routed", "plan_react"]
EXECUTORS: tuple[Executor, ...] = get_args(Executor)
MODES: tuple[Mode, ...] = get_args(Mode)
# In these, steps are declared as the work goes on. So no plan of actions exists that could be rated.
STEPWISE = ("sequential", "hierarchical")
# In these, the assistant goes on until it says that it is done, since no plan marks the end.
OPEN_ENDED = ("sequential", "plan_react")
