"""Listing, removing and saving rooms."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rclpy.node import Node

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.saved import FILE_NAME, read_saved, save_map
from gnl3d_ros.io.text import naming
from gnl3d_ros.nodes.live_map import LiveMap, Update
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.nodes.worker import Worker
from gnl3d_ros.srv import ListRooms, RemoveRoom, SaveMap


class MapServices:
    """Offers the services, restores the map in `save_folder`, and saves it there regularly."""

    def __init__(
        self, node: Node, live: LiveMap, settings: GroundingSettings, refuse: Callable[[str], None]
    ) -> None:
        self._live, self._refuse = live, refuse
        self._folder, self._periodic = settings.save_folder, settings.save_period > 0
        self._saved_version = 0
        self._restored = self._restore() if self._folder else set()
        self._worker = Worker(node)
        node.create_service(ListRooms, "grounding/list_rooms", self._list)
        self._worker.serve(RemoveRoom, "grounding/remove_room", self._remove)
        self._worker.serve(SaveMap, "grounding/save_map", self._save)
        if self._periodic:
            self._worker.every(settings.save_period, self._save_changes)

    def close(self) -> None:
        """Finish any save, and save what has changed since."""
        self._worker.close()
        if self._periodic:
            self._save_changes()

    def _restore(self) -> set[str] | None:
        """Start from the saved map, so that the next save loses none of it. None if that fails."""
        path = Path(self._folder).expanduser() / FILE_NAME
        try:
            with naming(path):
                rooms = read_saved(path) if path.exists() else []
        except RoomError as error:
            self._live.refuse(str(path), str(error))
            return None
        for room in rooms:
            self._live.submit(Update(room.name, partial(list, [room])))
        return {room.name for room in rooms}

    def _list(self, _: ListRooms.Request, response: ListRooms.Response) -> ListRooms.Response:
        response.pending = sorted(self._live.pending())
        rooms = self._live.grounder.rooms
        response.names = sorted(rooms)
        response.object_counts = [len(rooms[name]) for name in response.names]
        return response

    def _remove(self, request: RemoveRoom.Request) -> RemoveRoom.Response:
        try:
            self._live.remove(request.name)
        except RoomError as error:
            return RemoveRoom.Response(success=False, message=str(error))
        if self._restored:
            self._restored.discard(request.name)
        return RemoveRoom.Response(success=True, message=f"removed room {request.name!r}")

    def _save(self, request: SaveMap.Request) -> SaveMap.Response:
        try:
            if pending := self._live.pending():
                raise RoomError(f"the map still waits for {min(pending)!r}; try again")
            return SaveMap.Response(success=True, message=self._write(request.folder))
        except RoomError as error:
            return SaveMap.Response(success=False, message=f"not saved: {error}")

    def _save_changes(self) -> None:
        version = self._live.version
        if version == self._saved_version or self._live.pending() & (self._restored or set()):
            return
        try:
            self._write("")
            self._saved_version = version
        except RoomError as error:
            self._refuse(f"not saved: {error}")

    def _write(self, folder: str) -> str:
        rooms = self._live.grounder.rooms
        if not (folder or self._folder):
            raise RoomError("give a folder, or start the node with the save_folder parameter")
        if not self._live.version:
            raise RoomError("the map has no rooms yet")
        if not folder and (self._restored is None or self._restored - rooms.keys()):
            raise RoomError(f"the map in {self._folder} was not restored whole, so it is kept")
        path = save_map(rooms.values(), folder or self._folder)
        if not folder:
            self._restored = set()
        return f"saved {len(rooms)} rooms in {path}"
