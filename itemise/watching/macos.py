"""watchdog's observer for macOS, made to say when events were lost, as its others do."""

from typing import Any

from watchdog.events import EventsLostEvent
from watchdog.observers.api import BaseObserver


def mac_observer() -> BaseObserver:
    # This needs a C module that only macOS has.
    from watchdog.observers.fsevents import FSEventsEmitter, FSEventsObserver

    class Emitter(FSEventsEmitter):
        def queue_events(self, timeout: Any, events: list[Any]) -> None:  # type: ignore[override]
            # FSEvents sets this flag when it has dropped or merged events. watchdog never reads it.
            if any(event.must_scan_subdirs for event in events):
                self.queue_event(EventsLostEvent(self.watch.path, is_directory=True))
            super().queue_events(timeout, events)

    class Observer(FSEventsObserver):
        def __init__(self) -> None:
            BaseObserver.__init__(self, Emitter)

    return Observer()
