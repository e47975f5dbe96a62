"""An ONNX detector in the layouts that YOLO's exporters write."""

import ast
from pathlib import Path

import cv2
import numpy as np

from ...contract import Frame, InputError
from .boxes import MAX_BOXES, Found

USUAL_SIDE, PAD = 640, 114
LEAST_SCORE, SAME_THING = 0.01, 0.5
"""Faint boxes are kept, as average precision needs them. Two of a class that overlap by so much are one."""


class Yolo:
    """It takes 1 x 3 x height x width of RGB from 0 to 1. It gives centres, sizes and class scores, in one of:

    1 x (4 + classes) x boxes, as v8 does; 1 x boxes x (5 + classes) with an objectness, as v5 does; or, after its own
    suppression, 1 x boxes x 6 of corners, score and class.
    """

    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
            told = session.get_modelmeta().custom_metadata_map
            names = ast.literal_eval(told.get("names", "[]"))
            self.names = [str(names[k]) for k in (sorted(names) if isinstance(names, dict) else range(len(names)))]
        except Exception as error:  # onnxruntime's own types
            raise InputError(f"{path}: not an ONNX detector that can be run: {str(error)[:200]}") from error
        self._path, self._whole, (self._input, *more) = path, told.get("end2end") == "True", session.get_inputs()
        if more or len(shape := self._input.shape) != 4 or (isinstance(shape[1], int) and shape[1] != 3):
            raise InputError(f"{path}: a YOLO model has one input, of 1 x 3 x height x width, not {self._input.shape}")
        self._size = [side if isinstance(side, int) else USUAL_SIDE for side in shape[2:]]
        rows = self._rows(np.zeros((*self._size, 3), np.uint8))
        count = rows.shape[1] - 4
        self.names = self.names or (["enemy"] if count == 1 else list(map(str, range(count))))

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Yolo, (self._path.resolve(),)

    def __call__(self, frame: Frame) -> list[Found]:
        (height, width), (rows, columns) = frame.color.shape[:2], self._size
        scale = min(rows / height, columns / width)
        down, across = max(round(height * scale), 1), max(round(width * scale), 1)
        top, left, boxed = (rows - down) // 2, (columns - across) // 2, np.full((rows, columns, 3), PAD, np.uint8)
        boxed[top : top + down, left : left + across] = cv2.resize(frame.color, (across, down))
        table = self._rows(boxed)
        table = table[table[:, 4:].max(axis=1) >= LEAST_SCORE]
        first, last = (
            np.clip((table[:, :2] + side * table[:, 2:4] - (left, top)) / scale, 0, (width, height))
            for side in (-0.5, 0.5)
        )
        boxes, scores = np.hstack([first, last - first]).tolist(), table[:, 4:].max(axis=1).tolist()
        classes = table[:, 4:].argmax(axis=1).tolist()
        kept = cv2.dnn.NMSBoxesBatched(boxes, scores, classes, 0.0, SAME_THING) if boxes else ()
        return [Found(self._name(classes[k]), tuple(boxes[k]), scores[k]) for k in kept[:MAX_BOXES]]

    def _name(self, number: int) -> str:
        return self.names[number] if number < len(self.names) else str(number)

    def _rows(self, picture: np.ndarray) -> np.ndarray:
        """A row for each box: its centre, its size, and a score for each class."""
        kind = np.float16 if "16" in self._input.type else np.float32
        given = (np.ascontiguousarray(picture.transpose(2, 0, 1)[None]) / np.float32(255)).astype(kind, copy=False)
        try:
            answer = np.asarray(self._session.run(None, {self._input.name: given})[0], np.float32)
        except Exception as error:
            raise InputError(f"{self._path}: the model fails: {str(error)[:200]}") from error
        count = len(self.names)
        if answer.ndim == 3 and len(answer) == 1:
            table, (rows, columns) = answer[0], answer.shape[1:]
            if self._whole or (columns == 6 and rows <= 300 and rows != 4 + count and not (table[:, 5] % 1).any()):
                classes = np.clip(table[:, 5:], 0, 9999)
                scores = table[:, 4:5] * (classes == np.arange(max(count, classes.max(initial=0) + 1)))
                return np.hstack([(table[:, :2] + table[:, 2:4]) / 2, table[:, 2:4] - table[:, :2], scores])
            if rows == 4 + count if count else 4 < rows < columns:
                return table.T
            if columns == 5 + count if count else columns > 5:
                return np.hstack([table[:, :4], table[:, 5:] * table[:, 4:5]])
            if columns == 4 + (count or 1):
                return table
        raise InputError(f"{self._path}: its output, of shape {answer.shape}, is in no layout of YOLO's")
