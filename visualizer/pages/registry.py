"""The pages, in the order of their tabs."""

from dataclasses import dataclass
from importlib import import_module

from ...model.support.language import mark
from .page import Page
from .services import Services


@dataclass(frozen=True)
class PageEntry:
    title: str
    home: str  # its module in this folder, and its class
    about_the_run: bool = False  # and about nothing else, so a saved run can open on it


PAGES = {
    "decode": PageEntry(mark("Decode"), "decode:DecodePage", about_the_run=True),
    "inside": PageEntry(mark("Inside a step"), "inside:InsidePage", about_the_run=True),
    "why": PageEntry(mark("Why"), "why:WhyPage", about_the_run=True),
    "kv": PageEntry(mark("KV cache"), "cache:CachePage", about_the_run=True),
    "tree": PageEntry(mark("Search tree"), "tree:TreePage", about_the_run=True),
    "heads": PageEntry(mark("Heads"), "heads:HeadsPage"),
    "compare": PageEntry(mark("Compare"), "compare:ComparePage"),
    "train": PageEntry(mark("Train"), "train:TrainPage"),
    "lessons": PageEntry(mark("Lessons"), "lessons:LessonsPage"),
}


def make_page(name: str, services: Services) -> Page:
    """Imported only now, since some pages need libraries that the launch shouldn't wait for."""
    module, _, kind = PAGES[name].home.partition(":")
    return getattr(import_module(f".{module}", __package__), kind)(services)
