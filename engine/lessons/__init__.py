"""Lessons: pages of text that set up the real program. docs/lessons.md describes their files."""

from engine.lessons.finding import Listing, find_lesson, list_lessons
from engine.lessons.pages import Lesson, Page
from engine.lessons.reading import read_lesson

__all__ = ["Lesson", "Listing", "Page", "find_lesson", "list_lessons", "read_lesson"]
