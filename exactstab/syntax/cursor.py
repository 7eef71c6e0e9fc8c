"""A position in the tokens of a formula, and the errors that point at it."""

from typing import NoReturn

from exactstab.syntax.identifiers import Spellings
from exactstab.syntax.lexer import Token, TokenizedFormula
from exactstab.syntax.token_checks import check_tokens


class Cursor:
    def __init__(self, text: str, spellings: Spellings) -> None:
        self.source, self.spellings = TokenizedFormula(text, spellings), spellings
        self.text, self.is_latex = self.source.text, self.source.is_latex
        check_tokens(self.source)
        self._tokens, self._position = self.source.tokens, 0

    @property
    def next(self) -> Token:
        return self._tokens[self._position]

    @property
    def last(self) -> Token:
        return self._tokens[self._position - 1]

    def get_token(self, offset: int) -> Token:
        """Return the token `offset` positions after the next one. Outside the formula, it is the end token."""
        index = self._position + offset
        return self._tokens[index if 0 <= index < len(self._tokens) else -1]

    def peek_tokens(self, count: int | None = None) -> list[Token]:
        return self._tokens[self._position : count and self._position + count]

    @property
    def skipped_text(self) -> str:
        """The text skipped between the last token and the next."""
        return self.text[self.last.end : self.next.start]

    def consume_token(self) -> Token:
        token = self.next
        self._position += token.kind != "end"
        return token

    def consume_digit(self) -> str:
        """Consume only the first digit of the next number, as in \\frac12."""
        token = self.next
        self._tokens[self._position] = Token("number", token.text[1:], token.start + 1, token.end)
        return token.text[0]

    def accept_token(self, *kinds: str) -> Token | None:
        return self.consume_token() if self.next.kind in kinds else None

    def expect_token(self, description: str, *kinds: str) -> Token:
        if self.next.kind not in kinds:
            found = f"'{self.next.text}'" if self.next.text else "the end of the formula"
            self.reject_token(self.next, f"Expected {description}, but found {found}.")
        return self.consume_token()

    def reject_token(self, token: Token, message: str) -> NoReturn:
        self.source.reject_position(token.start, message)
