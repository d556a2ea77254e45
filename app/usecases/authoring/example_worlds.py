"""The built-in tasks, as examples from which a new task can take its world."""

from functools import cache

from app.domain.tasks.task import Task
from app.usecases.authoring.study_files import built_in, load_task
from simulated_apis.gateway import BUILT_IN
from simulated_apis.service import Service, World


@cache
def built_in_tasks() -> tuple[Task, ...]:
    return tuple(load_task(name, None, None) for name in built_in(Task))


def examples_for(service: Service[World]) -> list[Task]:
    """The built-in tasks on a service, the one with the fullest world first.

    A lab's or a study's own service has none, even if it has the name of a built-in one.
    """
    tasks = [task for task in built_in_tasks() if task.service == service.name and service in BUILT_IN]
    return sorted(tasks, key=lambda task: (-len(task.world), -len(str(task.world))))
