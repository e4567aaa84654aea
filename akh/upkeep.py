"""Bringing what akh knows of a project up to date before a question is answered."""

from akh.stores import REPO, own_folder
from akh.terminal import warn
from kg import Engine, KgError, Role


def refresh(engine: Engine) -> None:
    """Only what the store already has. Most stores have neither, and import nothing for it."""
    try:
        if location := engine.code(REPO).location:
            from akh.indexing import reindex

            reindex(engine, location)
        records = {each.name for each in engine.snapshot().sources() if each.role is Role.RECORD}
        if records and (folder := own_folder(engine)):
            from akh.project import Project
            from akh.tracks.records import catch_up
            from akh.tracks.track import Track

            for track in Track.every(Project(folder.parent, engine)):
                if track.shown("track.json") in records and track.exists:
                    catch_up(track)
    except (KgError, OSError) as error:
        warn(f"warning: facts about the repository may be out of date: {error}")
