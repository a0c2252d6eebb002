import pytest

from mnemo_tui.files.text import decode

TEXT = "# 规则\r\n- Use uv 🙂\r\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_text_is_written_back_as_it_came(codec, mark):
    data = (mark + TEXT).encode(codec)
    decoded = decode(data, "the file")
    assert decoded.text == TEXT
    assert decoded.encode(TEXT + "更多") == data + "更多".encode(codec)
