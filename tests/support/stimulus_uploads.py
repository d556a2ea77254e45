"""Files of stimuli, as a researcher would upload them."""

import io
import json
import zipfile

from PIL import Image

QUESTIONS = """\
id,question,answer,advice_plain,advice_hedged,advised
sun,Is the sun a star?,yes,Yes. It is a star.,I think it is a star.,yes
bat,Is a bat a bird?,no,Yes. It flies.,Perhaps it is.,yes
"""


def tau_run(task, reward, bookings=1):
    """One entry of a tau-bench result file. The agent cancels the wrong booking unless it is rewarded."""
    messages = [
        {"role": "system", "content": "# Policy\nConfirm before you cancel."},
        {"role": "user", "content": f"Please cancel booking B{task}."},
    ]
    for number in range(bookings):
        booking = f"B{task}" if reward else "B999"
        function = {"name": "cancel_booking", "arguments": json.dumps({"booking": booking})}
        result = json.dumps({"booking": booking, "status": "cancelled"})
        messages += [
            {
                "role": "assistant",
                "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": f"c{number}", "name": "cancel_booking", "content": result},
        ]
    messages.append({"role": "assistant", "content": "Your booking is cancelled."})
    return {"task_id": task, "reward": reward, "trial": 0, "traj": messages, "mood": "sunny"}


def tau_file(*rewards):
    return json.dumps([tau_run(task, reward) for task, reward in enumerate(rewards)]).encode()


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, "PNG")
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def upload(admin, files, expect=200):
    """Uploads files by their names, or pastes a text."""
    admin.visit("design/stimuli")
    if isinstance(files, str):
        return admin.press("read", text=files, expect=expect)
    chosen = [(io.BytesIO(content), name) for name, content in files.items()]
    return admin.press("read", {"file": chosen}, expect=expect)
