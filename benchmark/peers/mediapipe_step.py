"""Print MediaPipe's mean CPU seconds a frame on a video, without the decoding."""

import os
import sys
import time

import cv2
import mediapipe

os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
video, frames, spent_s = (
    cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1]),
    0,
    0.0,
)
with mediapipe.solutions.pose.Pose(model_complexity=1, smooth_landmarks=False) as pose:
    while (image_bgr := video.read()[1]) is not None:
        start_s = time.process_time()
        pose.process(cv2.cvtColor(image_bgr, cv2.COLOR_BGR2RGB))
        frames, spent_s = frames + 1, spent_s + time.process_time() - start_s
print(spent_s / frames)
