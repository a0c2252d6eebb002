"""The build's one step of its own: it leaves onnxruntime out on systems with musl, such as Alpine.

onnxruntime has no wheel for them, and no environment marker tells them from other Linux systems.
"""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        has_musl = any(tag.startswith("musllinux") for tag in platform_tags())
        further = [] if has_musl else self.config["dependencies-unless-musl"]
        metadata["dependencies"] = self.config["dependencies"] + further
