"""Commands whose argument is a text, which may start with a dash."""

import re

import click

_OPTION = re.compile(r"-|-[nj]?\d+|--?[A-Za-z][\w-]*(=\S*)?")


class DashesAreText(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A question such as "--force skips the prompt" is no option: a space hides its dash."""
        end = args.index("--") if "--" in args else len(args)
        hidden = [f" {a}" if a[:1] == "-" and not _OPTION.fullmatch(a) else a for a in args[:end]]
        return super().parse_args(ctx, [*hidden, *args[end:]])


class KeepsDashes(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """For a command with one text, such as "- first, do this", which must stay as it is."""
        names = {name for p in self.params if not getattr(p, "is_flag", True) for name in p.opts}
        for index, word in enumerate(() if "--" in args else args):
            is_value = (index and args[index - 1] in names) or word.partition("=")[0] in names
            if word[:1] == "-" and not (is_value or _OPTION.fullmatch(word)):
                return super().parse_args(ctx, [*args[:index], *args[index + 1 :], "--", word])
        return super().parse_args(ctx, args)
