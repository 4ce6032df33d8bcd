"""Emails. Attachments are read as an archive's members are."""

from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart

from core.documents.blocks import Kind
from core.documents.formats.archive import Member
from core.documents.formats.decoding import decode
from core.documents.formats.html import add_html
from core.documents.formats.outline import TITLE, Outline
from core.documents.formats.text import add_text
from core.errors import UnreadableFileError

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read(content: bytes, outline: Outline) -> None:
    message = _parse(content)
    if message.get_content_type() in _ENCRYPTED:
        raise UnreadableFileError("This email is encrypted; save it as PDF from your mail program.")
    outline.heading(TITLE, str(message.get("Subject", "")), quotable=True)
    fields = [f"{name}: {message[name]}" for name in ("From", "To", "Cc", "Date") if message[name]]
    outline.add("; ".join(fields), Kind.ROW)
    if body := message.get_body(("html", "plain")):
        add = add_html if body.get_content_subtype() == "html" else add_text
        add(outline, _text(body))


def members(content: bytes) -> Iterator[Member]:
    for part in _attachments(_parse(content)):
        is_email = part.get_content_type() == "message/rfc822"
        payload = part.get_content().as_bytes() if is_email else _payload(part)
        name = part.get_filename() or "forwarded.eml"
        yield Member(name, len(payload), payload.__bytes__)


def _parse(content: bytes) -> EmailMessage:
    return message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)


def _attachments(part: MIMEPart) -> Iterator[MIMEPart]:
    """Attached files and emails, but not the pictures of a signature or a letterhead."""
    is_decoration = part.get_content_maintype() == "image" and not part.is_attachment()
    if part.get_content_maintype() == "multipart":
        for child in part.iter_parts():
            yield from _attachments(child)
    elif part.get_content_type() == "message/rfc822" or (part.get_filename() and not is_decoration):
        yield part


def _text(part: MIMEPart) -> str:
    try:
        return _payload(part).decode(part.get_content_charset("utf-8"))
    except (LookupError, UnicodeDecodeError):  # senders misstate it, or leave it out
        return decode(_payload(part))


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
