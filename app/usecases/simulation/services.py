"""Loads a lab's own services, from the paths in PLANLAB_SERVICES and from nowhere else."""

import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from types import ModuleType

from app.domain.base import Refused
from simulated_apis import Service, World
from simulated_apis.gateway import BUILT_IN


def load_services(paths: str) -> list[Service[World]]:
    services = {service.name: service for service in BUILT_IN}
    for index, path in enumerate(filter(None, paths.split(os.pathsep))):
        module = _load(f"planlab_service_{index}", path)
        declared = [each for each in vars(module).values() if isinstance(each, Service)]
        if not declared:
            raise Refused(f"{path}: this declares no Service")
        for service in declared:
            if services.setdefault(service.name, service) is not service:
                raise Refused(f"{path}: there is already a service named {service.name}")
            if service.world.facts is World.facts:
                raise Refused(f"{path}: {service.world.__name__} needs a method `facts`")
    return list(services.values())


def _load(name: str, path: str) -> ModuleType:
    # Pydantic looks a model's annotations up in its module, which must therefore be registered.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    try:
        SourceFileLoader(name, path).exec_module(module)
    except Exception as error:  # noqa: BLE001 - whatever a lab's module raises is reported with its line
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
        raise Refused(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    return module
