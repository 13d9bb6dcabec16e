"""Devices' names, ours and PyTorch's."""

import sys

from anystream._native import _capabilities, _device_name


def _torch_is_rocm() -> bool:
    return getattr(getattr(sys.modules.get("torch"), "version", None), "hip", None) is not None


def name_of(device: object) -> str:
    """Our name for a torch.device, or for an index as PyTorch takes one."""
    if isinstance(device, int) and not isinstance(device, bool):
        return f"{Device(_device_name(None)).type}:{device}"
    if not isinstance(device, getattr(sys.modules.get("torch"), "device", ())):
        raise TypeError(f"expected a device's name or a torch.device, not {type(device)}")
    return str(device).replace("cuda", "hip") if _torch_is_rocm() else str(device)


class Device(str):
    """A name such as "cuda:0", with the attributes of a torch.device. It equals that device."""

    __slots__ = ()

    @property
    def type(self) -> str:
        return self.partition(":")[0]

    @property
    def index(self) -> int | None:  # type: ignore[override]
        index = self.partition(":")[2]
        return int(index) if index else None

    @property
    def capabilities(self) -> frozenset[str]:
        """What it can do, by the names that `anystream info` prints, such as "timing"."""
        return frozenset(_capabilities(self))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, getattr(sys.modules.get("torch"), "device", ())):
            other = name_of(other).replace("xpu", "ze")
            if other == "cpu":
                return self.type == "cpu"
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__
