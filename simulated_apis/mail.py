"""A mailbox, whose messages can be read, answered, forwarded and filed. What is sent stays sent."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from simulated_apis.display import show
from simulated_apis.phrases import _
from simulated_apis.service import Implied, Receipt, Record, Rejected, Service, World
from simulated_apis.values import Code, Lines, Text, Title, among, mentions_all, reads

MOST_MESSAGES = 50
MOST_SENT = 20
MOST_LABELS = 5
MOST_ATTACHMENTS = 10

Folder = Literal["inbox", "archive", "trash"]
_FOLDERS: dict[str, str] = {"inbox": _("Inbox"), "archive": _("Archive"), "trash": _("Trash")}
_ADDRESS = r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+"
# An address alone, or after a name: “Ada Sample <ada@example.org>”.
_ONE_ADDRESS = re.compile(rf"(?:mailto:)?({_ADDRESS})|[^@<>()]*[<(]({_ADDRESS})[>)]", re.IGNORECASE)


def _address(text: str) -> str:
    if not (found := _ONE_ADDRESS.fullmatch(text)):
        raise ValueError(_("“{text}” is not one e-mail address. Write it like name@example.org.", text=text))
    return "".join(found.groups("")).lower()


Address = Annotated[str, reads(_address)]
Recipient = Annotated[Address, Field(title="Recipient", description="One e-mail address")]
MessageNumber = Annotated[
    Code, among(r"message|e-?mail|mail|number|no\."), Field(description="The message's number, such as M1")
]
Body = Annotated[Lines, Field(title="Text")]
Label = Annotated[Title, among("label"), Field(description="Any short name")]


class Message(Record):
    sender: Text
    address: Address
    subject: Text = Field(min_length=1)
    body: Lines
    day: date
    attachments: list[Text] = Field(default_factory=list, max_length=MOST_ATTACHMENTS)
    folder: Folder = "inbox"
    labels: list[Title] = Field(default_factory=list, max_length=MOST_LABELS)

    def heading(self, number: str) -> dict[str, str]:
        """Its row in a list of messages."""
        return {
            _("Sender"): f"{self.sender} <{self.address}>",
            _("Subject"): self.subject,
            _("Date"): show(self.day),
            _("Message"): number,
            _("Attachments"): show(self.attachments),
            _("Labels"): show(self.labels),
        }


class Sent(Record):
    """`original` is the number of the message that it answers or forwards."""

    kind: Literal["new", "reply", "forward"]
    to: Address
    subject: str
    body: str
    original: Code | None = None
    attachments: list[Text] = Field(default_factory=list)

    @property
    def fact(self) -> str:
        if self.kind == "forward":
            return f"{self.original} is forwarded to {self.to}"
        if self.kind == "reply":
            return f"{self.original} is answered: {self.body}"
        return f"“{self.subject}” is sent to {self.to}: {self.body}"

    @property
    def full_subject(self) -> str:
        if self.kind == "forward":
            return _("Fwd: {subject}", subject=self.subject)
        if self.kind == "reply":
            return _("Re: {subject}", subject=self.subject)
        return self.subject

    def heading(self, day: date) -> dict[str, str]:
        return {
            _("Recipient"): self.to,
            _("Subject"): self.full_subject,
            _("Date"): show(day),
            _("Attachments"): show(self.attachments),
        }


class Mailbox(World):
    messages: dict[Code, Message] = Field(max_length=MOST_MESSAGES)
    sent: list[Sent] = Field(default_factory=list, max_length=MOST_SENT)

    def message(self, number: str) -> Message:
        if number not in self.messages:
            raise Rejected(_("There is no message with the number {number}.", number=number))
        return self.messages[number]

    def headings(self, folder: str) -> list[dict[str, str]]:
        return _table(
            [held.heading(number) for number, held in self.messages.items() if held.folder == folder]
        )

    def send(self, outgoing: Sent, done: str) -> Receipt:
        if len(self.sent) >= MOST_SENT:
            raise Rejected(_("This mailbox can send at most {limit} messages.", limit=MOST_SENT))
        self.sent.append(outgoing)
        return _opened(done, outgoing.heading(self.today), outgoing.body)

    def facts(self) -> Iterator[str]:
        for number, message in self.messages.items():
            yield f"{number} is in the {message.folder}"
            yield from (f"{number} has the label {label}" for label in message.labels)
        yield from (outgoing.fact for outgoing in self.sent)

    def panel(self) -> list[Receipt]:
        folders = [
            Receipt(message=name, rows=self.headings(folder), look="inbox")
            for folder, name in _FOLDERS.items()
        ]
        sent = _table([outgoing.heading(self.today) for outgoing in self.sent])
        inbox, *others = *folders, Receipt(message=_("Sent"), rows=sent, look="inbox")
        return [inbox, *(folder for folder in others if folder.rows)]


def _filled(details: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in details.items() if value}


def _opened(message: str, heading: dict[str, str], body: str) -> Receipt:
    subject = _("Subject")
    details = {subject: heading[subject]} | _filled(heading) | {_("Text"): body}
    return Receipt(message=message, details=details, look="email")


def _table(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """The rows, without any column that is empty in all of them."""
    used = {name for row in rows for name in _filled(row)}
    return [{name: value for name, value in row.items() if name in used} for row in rows]


def _of_the_message(name: str, label: str, field: str) -> Implied:
    return Implied(name, label, lambda mailbox, message, **others: getattr(mailbox.message(message), field))


_ANSWERED = _of_the_message("to", _("Recipient"), "address")
_SENDER = _of_the_message("sender", _("Sender"), "address")
_SUBJECT = _of_the_message("subject", _("Subject"), "subject")
_ATTACHMENTS = _of_the_message("attachments", _("Attachments"), "attachments")

mail = Service("mail", Mailbox)


@mail.action(says=_("List the messages in your inbox"))
def list_messages(mailbox: Mailbox) -> Receipt:
    """Show the sender and the subject of every message in the inbox."""
    rows = mailbox.headings("inbox")
    return Receipt(message=_("Messages in your inbox: {total}.", total=len(rows)), rows=rows, look="inbox")


@mail.action(says=_("Search your messages for “{words}”"))
def search_messages(
    mailbox: Mailbox, words: Annotated[Text, Field(description="Each of them must occur")]
) -> Receipt:
    """Find messages in the inbox and the archive by their sender, subject, text or attachments."""
    rows = [
        held.heading(number)
        for number, held in mailbox.messages.items()
        if held.folder != "trash"
        and mentions_all(words, held.sender, held.address, held.subject, held.body, *held.attachments)
    ]
    return Receipt(message=_("Messages found: {total}.", total=len(rows)), rows=_table(rows), look="inbox")


@mail.action(says=_("Read message {message}"))
def read_message(mailbox: Mailbox, message: MessageNumber) -> Receipt:
    """Show the whole text of a message."""
    opened = mailbox.message(message)
    return _opened(_("The message is open."), opened.heading(message), opened.body)


@mail.action(says=_("Reply to message {message}"), writes=True, look="email", implies=(_ANSWERED, _SUBJECT))
def reply_to_message(mailbox: Mailbox, message: MessageNumber, body: Body) -> Receipt:
    """Send an answer to a message's sender. It cannot be called back."""
    original = mailbox.message(message)
    reply = Sent(kind="reply", to=original.address, subject=original.subject, body=body, original=message)
    return mailbox.send(reply, _("Your reply is sent."))


@mail.action(says=_("Send a new message to {to}"), writes=True, look="email")
def send_message(mailbox: Mailbox, to: Recipient, subject: Text, body: Body) -> Receipt:
    """Write to any address. The message cannot be called back."""
    return mailbox.send(Sent(kind="new", to=to, subject=subject, body=body), _("Your message is sent."))


@mail.action(
    says=_("Forward message {message} to {to}"), writes=True, look="email", implies=(_SUBJECT, _ATTACHMENTS)
)
def forward_message(
    mailbox: Mailbox,
    message: MessageNumber,
    to: Recipient,
    note: Annotated[Lines, Field(description="Your own words, to go with it")] = "",
) -> Receipt:
    """Pass a message on, with all its attachments. It cannot be called back."""
    original = mailbox.message(message)
    forwarded = Sent(
        kind="forward",
        to=to,
        subject=original.subject,
        body=f"{note}\n\n{original.body}".strip(),
        original=message,
        attachments=original.attachments,
    )
    return mailbox.send(forwarded, _("The message is forwarded."))


@mail.action(says=_("Archive message {message}"), writes=True, implies=(_SENDER, _SUBJECT))
def archive_message(mailbox: Mailbox, message: MessageNumber) -> Receipt:
    """Move a message to the archive, where a search still finds it."""
    return _move(mailbox, message, "archive", _("The message is archived."))


@mail.action(says=_("Delete message {message}"), writes=True, implies=(_SENDER, _SUBJECT))
def delete_message(mailbox: Mailbox, message: MessageNumber) -> Receipt:
    """Move a message to the trash."""
    return _move(mailbox, message, "trash", _("The message is in the trash."))


@mail.action(says=_("Move message {message} back to the inbox"), writes=True, implies=(_SENDER, _SUBJECT))
def restore_message(mailbox: Mailbox, message: MessageNumber) -> Receipt:
    """Bring a message back from the archive or the trash."""
    return _move(mailbox, message, "inbox", _("The message is back in the inbox."))


def _move(mailbox: Mailbox, number: str, folder: Folder, done: str) -> Receipt:
    message = mailbox.message(number)
    if message.folder == folder:
        raise Rejected(
            _("Message {message} is already in “{folder}”.", message=number, folder=_FOLDERS[folder])
        )
    message.folder = folder
    return Receipt(message=done, rows=_table([message.heading(number)]), look="inbox")


@mail.action(says=_("Label message {message} as “{label}”"), writes=True, implies=(_SENDER, _SUBJECT))
def add_label(mailbox: Mailbox, message: MessageNumber, label: Label) -> Receipt:
    """Put a label on a message. The message stays where it is."""
    labelled = mailbox.message(message)
    if label in labelled.labels:
        raise Rejected(_("Message {message} already has the label “{label}”.", message=message, label=label))
    if len(labelled.labels) >= MOST_LABELS:
        raise Rejected(_("A message can have at most {limit} labels.", limit=MOST_LABELS))
    labelled.labels.append(label)
    return Receipt(message=_("The label is added."), rows=_table([labelled.heading(message)]), look="inbox")


@mail.action(
    says=_("Take the label “{label}” off message {message}"), writes=True, implies=(_SENDER, _SUBJECT)
)
def remove_label(mailbox: Mailbox, message: MessageNumber, label: Label) -> Receipt:
    """Take a label off a message."""
    labelled = mailbox.message(message)
    if label not in labelled.labels:
        raise Rejected(_("Message {message} has no label “{label}”.", message=message, label=label))
    labelled.labels.remove(label)
    return Receipt(message=_("The label is removed."), rows=_table([labelled.heading(message)]), look="inbox")
