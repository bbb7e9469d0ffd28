"""ROS 1 bags, ROS 2 bags and MCAP, through rosbags: the standard fix, odometry, twist and IMU messages."""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from rosbags import rosbag1, rosbag2
from rosbags.rosbag2.storage_mcap import McapReader
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader
from rosbags.typesys import Stores, get_typestore

from roadjury.engine.errors import InputError
from roadjury.engine.io.frames import FrameTable
from roadjury.engine.io.limits import MAX_ROWS, check_count
from roadjury.engine.io.signatures import Format
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import damage_reported
from roadjury.engine.messages import Message

_NS = 1e-9
_OTHER_CLOCK_S = 1.0
"""Stamps that are further than this from the times of recording come from a sensor's own clock."""
_NOT_MEASURED = -1
"""As the first element of a covariance, this marks what an IMU does not measure."""


class _Layout(NamedTuple):
    units: dict[str, str]
    """Each column's name and its unit, which REP 103 fixes."""
    values: Callable[[Any], tuple[float, ...]]


def _axes(vector: Any, covariance: Any) -> tuple[float, ...]:
    return (math.nan,) * 3 if covariance[0] == _NOT_MEASURED else (vector.x, vector.y, vector.z)


def _speed(twist: Any) -> float:
    return math.hypot(twist.linear.x, twist.linear.y)


_LAYOUTS = {
    "sensor_msgs/msg/NavSatFix": _Layout(
        {"latitude": "deg", "longitude": "deg", "altitude": "m", "position valid": ""},
        lambda fix: (fix.latitude, fix.longitude, fix.altitude, fix.status.status >= 0),
    ),
    "nav_msgs/msg/Odometry": _Layout(
        {"position.x": "m", "position.y": "m", "vehicle speed": "m/s", "yaw rate": "rad/s"},
        lambda odometry: (
            odometry.pose.pose.position.x,
            odometry.pose.pose.position.y,
            _speed(odometry.twist.twist),
            odometry.twist.twist.angular.z,
        ),
    ),
    "geometry_msgs/msg/TwistStamped": _Layout({"speed": "m/s"}, lambda stamped: (_speed(stamped.twist),)),
    "sensor_msgs/msg/Imu": _Layout(
        {f"acceleration.{axis}": "m/s2" for axis in "xyz"}
        | {f"angular_velocity.{axis}": "rad/s" for axis in "xyz"},
        lambda imu: (
            *_axes(imu.linear_acceleration, imu.linear_acceleration_covariance),
            *_axes(imu.angular_velocity, imu.angular_velocity_covariance),
        ),
    ),
}
_COMMANDS = ("cmd", "command", "target", "desired", "setpoint")
"""Topics with these words say what the vehicle was told to do."""


def read_ros(path: Path, kind: Format) -> list[Table]:
    """A table for each topic. `path` is a file, or the folder of a ROS 2 bag."""
    rows: dict[tuple[str, str], list[tuple[float, ...]]] = defaultdict(list)
    with damage_reported(path, kind), closing(_reader(path, kind)) as reader:
        is_ros1 = kind is Format.ROS1
        types = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
        decode = types.deserialize_ros1 if is_ros1 else types.deserialize_cdr
        wanted = [
            each
            for each in reader.connections
            if each.msgtype in _LAYOUTS and not any(word in each.topic for word in _COMMANDS)
        ]
        for connection, recorded_ns, data in reader.messages(wanted) if wanted else ():
            message: Any = decode(data, connection.msgtype)
            stamp_s = message.header.stamp.sec + message.header.stamp.nanosec * _NS
            own = rows[connection.topic, connection.msgtype]
            own.append((recorded_ns * _NS, stamp_s, *_LAYOUTS[connection.msgtype].values(message)))
            check_count(str(path), len(own), MAX_ROWS, "messages on a topic")
    if not rows:
        raise InputError(Message("tables.ros_without_motion"), path)
    return [_table(str(path), topic, _LAYOUTS[name], own) for (topic, name), own in sorted(rows.items())]


def _reader(path: Path, kind: Format) -> Any:
    """An open reader. rosbags would choose it by the file's name, which may be any."""
    readers: dict[Format, Any] = {
        Format.ROS1: rosbag1.Reader,
        Format.MCAP: McapReader,
        Format.SQLITE: Sqlite3Reader,
    }
    reader = (rosbag2.Reader if path.is_dir() else readers[kind])(path)
    reader.open()
    return reader


def _table(source: str, topic: str, layout: _Layout, rows: list[tuple[float, ...]]) -> Table:
    """The stamps are free of the recorder's delays, but may be unset or on a clock of their own."""
    frame = pd.DataFrame(rows, columns=["recorded", "time", *layout.units], dtype=float)
    recorded_s = frame.pop("recorded")
    offset_s = (recorded_s - frame["time"]).median()
    if 2 * frame["time"].nunique() < len(frame):
        frame["time"] = recorded_s
    elif abs(offset_s) > _OTHER_CLOCK_S:
        frame["time"] += offset_s
    return FrameTable(source, topic.strip("/"), frame, {"time": "s", **layout.units})
