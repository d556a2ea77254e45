"""Contact sheets: the screenshots side by side, with their names."""

from PIL import Image, ImageDraw, ImageFont

WIDTH = 1800
_COLUMNS = {1280: 3, 820: 4}
_ROWS = 2
_TALLEST = 900
_GAP = 8
_LABEL = 28


def make_sheets(view, page_width, folder):
    """Puts the screenshots in the folder `view` onto sheets in `folder`."""
    files, columns = sorted(view.glob("*.png")), _COLUMNS[page_width]
    per_sheet = columns * _ROWS
    for number, start in enumerate(range(0, len(files), per_sheet), 1):
        sheet = _sheet_of(files[start : start + per_sheet], columns)
        sheet.save(folder / f"{view.name}-{number:02}.png", compress_level=1)


def _sheet_of(files, columns):
    step = WIDTH // columns
    sheet = Image.new("RGB", (WIDTH, _ROWS * (_LABEL + _TALLEST)), "#333")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
    top = bottom = 0
    for index, file in enumerate(files):
        if index % columns == 0:
            top = bottom
        left = index % columns * step + _GAP // 2
        picture, is_cut = _shrunk(file, step - _GAP)
        pen.text((left, top + 6), file.stem + (" (cut)" if is_cut else ""), "white", font)
        sheet.paste(picture, (left, top + _LABEL))
        bottom = max(bottom, top + _LABEL + picture.height)
    return sheet.crop((0, 0, WIDTH, bottom))


def _shrunk(file, width):
    with Image.open(file) as whole:
        scale = width / whole.width
        height = min(whole.height, int(_TALLEST / scale))
        top = whole.crop((0, 0, whole.width, height))
        return top.resize((width, int(height * scale)), Image.Resampling.LANCZOS), height < whole.height
