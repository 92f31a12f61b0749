"""A detector on another driver's image topics."""

import itertools
import time
from dataclasses import replace

import cv2
import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2

from motion_restore.animation.routine import calisthenics
from motion_restore.body.joints import LIMBS
from motion_restore.camera.frame import Frame
from motion_restore.formats.messages.clouds import keypoints_from_cloud
from motion_restore.ros.capture.camera_publisher import image_message
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.cameras import camera_info
from motion_restore.ros.topics.messages import header
from motion_restore.sim import staging
from motion_restore.sim.render import Renderer
from motion_restore.sim.scene import Scene
from motion_restore.stamped import to_ns
from test.ros.kit import NAMESPACE, Probe, running, wait_until
from test.ros.scenes import calibration_file

MOTION = calisthenics(rate_hz=2)
RIG = staging.rig_for(MOTION, size_px=(640, 360))
CAMERA = RIG.cameras[0]
JOINTS = [joint for limb in LIMBS for joint in limb[:3]]
TOPIC = "/usb/left/image_raw"


def picture(camera=CAMERA):
    return Renderer(Scene.around(MOTION, RIG), camera).draw([MOTION.positions_m[1]], 0.0)


def raw(image, encoding="bgr8", padding=0):
    rows = np.pad(image.reshape(len(image), -1), ((0, 0), (0, padding)))
    message = image_message(Frame.from_bgr(0, np.zeros((*image.shape[:2], 3), np.uint8)))
    message.encoding, message.step, message.data = encoding, rows.shape[1], rows.tobytes()
    return message


def yuy2(image):
    y, u, v = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YUV))
    u[:, 1::2] = v[:, 1::2]
    return np.dstack([y, u])


class Driver:
    """Plays a camera's driver to a running detector."""

    def __init__(self, probe):
        self.probe, self.node = probe, probe.node
        self.clouds = probe.listen(PointCloud2, "keypoints")
        self.stamps_ns = itertools.count(to_ns(100), to_ns(0.05))
        self.publisher = None

    def offer(self, kind, topic=TOPIC, profile=qos.IMAGES):
        if self.publisher:
            self.node.destroy_publisher(self.publisher)
        self.publisher = self.node.create_publisher(kind, topic, profile)

    def send(self, message, stamp_ns):
        message.header = header(stamp_ns)
        self.publisher.publish(message)
        time.sleep(0.1)

    def answers(self, message, count=1):
        """Send the image until so many of these sendings are answered, and return the last."""
        first_ns = next(self.stamps_ns)

        def answered():
            self.send(message, next(self.stamps_ns))
            found = [k for k in map(keypoints_from_cloud, self.clouds) if k.stamp_ns > first_ns]
            return found[count - 1 :]

        return wait_until(answered, "keypoints")[-1]

    def error_px(self, message):
        pixels = self.answers(message, 6).pixels - CAMERA.project(MOTION.positions_m[1])
        return np.linalg.norm(pixels[JOINTS], axis=1).mean()


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    calibration = [str(calibration_file(tmp_path_factory.mktemp("detector"), RIG))]
    namespace = f"{NAMESPACE}/cam1"
    with (
        Probe(namespace) as probe,
        running("pose_detector", namespace, calibration=calibration, image_topic=TOPIC),
    ):
        yield Driver(probe)


def test_a_topic_that_stays_silent_is_named(driver):
    driver.probe.wait_for_status("pose_detector", f"The topic {TOPIC} is silent")


@pytest.mark.parametrize("profile", [qos.IMAGES, qos_profile_sensor_data], ids=["reliable", "best"])
@pytest.mark.parametrize("compressed", [False, True], ids=["raw", "compressed"])
def test_any_transport_works(driver, profile, compressed):
    jpeg = CompressedImage(format="jpeg", data=cv2.imencode(".jpg", picture())[1].tobytes())
    message = jpeg if compressed else raw(picture())
    driver.offer(type(message), TOPIC + "/compressed" * compressed, profile)
    assert driver.error_px(message) < 4


@pytest.mark.parametrize(
    ("encoding", "convert", "padding"),
    [
        ("rgb8", lambda image: image[..., ::-1], 64),
        ("bgra8", lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2BGRA), 0),
        ("yuv422_yuy2", yuy2, 0),
        ("bgr8", lambda image: cv2.resize(image, (960, 540)), 0),
    ],
    ids=["padded", "bgra8", "yuy2", "larger"],
)
def test_encodings_and_sizes_give_the_same_keypoints(driver, encoding, convert, padding):
    message = raw(convert(picture()), encoding, padding)
    driver.offer(type(message))
    assert driver.error_px(message) < 4


def test_the_images_are_offered_again_in_our_frame_for_rviz(driver):
    images, infos = (
        driver.probe.listen(Image, "image_raw"),
        driver.probe.listen(CameraInfo, "camera_info"),
    )
    driver.offer(Image, profile=qos_profile_sensor_data)
    wait_until(lambda: driver.answers(raw(picture())) and images and infos)
    assert {images[0].header.frame_id, infos[0].header.frame_id} == {"motion_restore/cam1/optical"}
    np.testing.assert_allclose(infos[0].k, CAMERA.matrix.ravel())


def test_another_shape_is_reported_and_gives_nothing(driver):
    message, count = raw(picture()[:, :400]), len(driver.clouds)
    driver.offer(type(message))

    def refused():
        driver.send(message, to_ns(9000))
        return "another shape" in driver.probe.status("pose_detector").message

    wait_until(refused)
    assert all(cloud.header.stamp.sec != 9000 for cloud in driver.clouds[count:])


def test_one_late_image_is_dropped_and_a_restart_of_time_is_followed(driver):
    message = raw(picture())
    driver.offer(type(message))
    driver.answers(message)
    driver.send(message, to_ns(50))
    driver.answers(message, 2)
    assert all(cloud.header.stamp.sec != 50 for cloud in driver.clouds)
    driver.stamps_ns = itertools.count(to_ns(10), to_ns(0.05))
    driver.clouds.clear()
    wait_until(lambda: driver.answers(message).time_s < 50)


def test_images_without_stamps_take_their_arrival_time(driver):
    message, began_s = raw(picture()), time.time()
    driver.offer(type(message))

    def answered():
        driver.send(message, 0)
        return driver.clouds and driver.clouds[-1].header.stamp.sec >= int(began_s)

    wait_until(answered)
    driver.probe.wait_for_status("pose_detector", "have no stamps")
    driver.clouds.clear()
    wait_until(lambda: driver.answers(message).time_s < began_s or driver.clouds.clear())


MATRIX = CAMERA.matrix * [[0.85], [0.85], [1]] + [[0, 0, 70], [0, 0, 15], [0, 0, 0]]
OTHER_LENS = replace(CAMERA, matrix=MATRIX)


def test_the_calibration_wins_over_a_drivers_sample_intrinsics(driver):
    driver.offer(type(raw(picture())))
    driver.probe.publish("/usb/left/camera_info", camera_info(OTHER_LENS))
    driver.probe.wait_for_status("pose_detector", "is 0.85 times the calibration's, and is not")
    assert driver.error_px(raw(picture())) < 4
    square = replace(OTHER_LENS, size_px=(480, 480))
    driver.probe.publish("/usb/left/camera_info", camera_info(square))
    driver.probe.wait_for_status("pose_detector", "is 1.13 times")
    assert driver.error_px(raw(picture())) < 4


@pytest.mark.parametrize(("image", "asked"), [("image_rect", False), ("image_raw", True)])
def test_camera_info_is_used_when_rectified_or_asked_for(tmp_path, image, asked):
    topic, namespace = f"/usb/right/{image}", "/other/cam1"
    given = {"calibration": [str(calibration_file(tmp_path, RIG))], "use_camera_info": asked}
    with Probe(namespace) as probe, running("pose_detector", namespace, image_topic=topic, **given):
        driver, message = Driver(probe), raw(picture(OTHER_LENS))
        driver.offer(type(message), topic)
        driver.answers(message)
        probe.publish("/usb/right/camera_info", camera_info(OTHER_LENS))
        assert driver.error_px(message) < 5
        probe.publish("/usb/right/camera_info", CameraInfo(width=640, height=360))  # uncalibrated
        assert driver.error_px(raw(picture())) < 4
