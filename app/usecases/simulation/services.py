"""Loads a researcher's own services, from the paths in PLANLAB_SERVICES and from nowhere else."""

import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from types import ModuleType

from app.domain.base import Refused
from simulated_apis import Service, World
from simulated_apis.gateway import BUILT_IN

# A lab may have given its own service one of these names before Planlab had them. Its own then counts.
_YIELDING = ("mail", "shop")


def load_services(paths: str) -> list[Service[World]]:
    """The built-in services, and those that the Python files at `paths` declare."""
    services = {service.name: service for service in BUILT_IN}
    for index, path in enumerate(filter(None, paths.split(os.pathsep))):
        module = _load_module(f"planlab_service_{index}", path)
        declared = [value for value in vars(module).values() if isinstance(value, Service)]
        if not declared:
            raise Refused(f"{path}: this declares no Service")
        for service in declared:
            if service.name in _YIELDING and services[service.name] in BUILT_IN:
                del services[service.name]
            if services.setdefault(service.name, service) is not service:
                raise Refused(f"{path}: there is already a service named {service.name}")
            if service.world.facts is World.facts:
                raise Refused(f"{path}: {service.world.__name__} needs a method `facts`")
    return list(services.values())


def _load_module(name: str, path: str) -> ModuleType:
    # Pydantic looks a model's annotations up in its module, which must therefore be registered.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    try:
        SourceFileLoader(name, path).exec_module(module)
    except Exception as error:  # noqa: BLE001 - whatever the module raises is reported with its line
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise Refused(f"{place}: {type(error).__name__}: {error}") from None
    return module
