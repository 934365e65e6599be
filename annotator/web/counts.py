"""Sentences that tell how many pages something was done to."""

from flask import flash

from annotator.web.language import tn


def say_renamed(count: int) -> None:
    if count:
        flash(
            tn(
                count,
                "1 page got a number after its name, which another page in its split has.",
                "{n} pages got a number after their names, which other pages in their splits have.",
            ),
            "warn",
        )
