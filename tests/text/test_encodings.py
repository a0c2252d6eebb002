import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.text import decode

TEXT = "# 规则\r\n- Use uv 🙂\r\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_text_is_written_back_as_it_came(codec, mark):
    data = (mark + TEXT).encode(codec)
    decoded = decode(data, "the file")
    assert decoded.text == TEXT
    assert decoded.encode(TEXT + "更多") == data + "更多".encode(codec)


@pytest.mark.parametrize("errors", ["strict", "surrogateescape"])
@pytest.mark.parametrize("start", ["规则", "一律", "Правила", "🙂"])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_wide_text_that_needs_its_mark_is_refused_for_that_reason(codec, start, errors):
    with pytest.raises(InvalidError, match="without a byte-order mark"):
        decode(f"{start}\n使用 pnpm\n".encode(codec), "the file", errors)
