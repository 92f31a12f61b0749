<?xml version="1.0"?>
<robot name="motion_restore_body">
  <material name="left">
    <color rgba="0.2 0.5 0.9 1" />
  </material>
  <material name="right">
    <color rgba="0.95 0.5 0.2 1" />
  </material>
  <material name="trunk">
    <color rgba="0.75 0.75 0.75 1" />
  </material>
  <link name="pelvis">
    <visual>
      <origin xyz="0 0 0.10625" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.085" length="0.2125" />
      </geometry>
      <material name="trunk" />
    </visual>
    <visual>
      <origin xyz="0 0.04505 0" rpy="0 1.570796 1.570796" />
      <geometry>
        <cylinder radius="0.0595" length="0.0901" />
      </geometry>
      <material name="left" />
    </visual>
    <visual>
      <origin xyz="0 -0.04505 0" rpy="0 1.570796 -1.570796" />
      <geometry>
        <cylinder radius="0.0595" length="0.0901" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="spine_flexion_link" />
  <link name="spine_side_bend_link" />
  <link name="spine">
    <visual>
      <origin xyz="0 0 0.14025" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.0935" length="0.2805" />
      </geometry>
      <material name="trunk" />
    </visual>
  </link>
  <link name="neck">
    <visual>
      <origin xyz="0 0.08925 0" rpy="0 1.570796 1.570796" />
      <geometry>
        <cylinder radius="0.034" length="0.1785" />
      </geometry>
      <material name="left" />
    </visual>
    <visual>
      <origin xyz="0 -0.08925 0" rpy="0 1.570796 -1.570796" />
      <geometry>
        <cylinder radius="0.034" length="0.1785" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="head_flexion_link" />
  <link name="head_side_bend_link">
    <visual>
      <origin xyz="0 0 0.08925" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.034" length="0.1785" />
      </geometry>
      <material name="trunk" />
    </visual>
  </link>
  <link name="head">
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0" />
      <geometry>
        <sphere radius="0.0986" />
      </geometry>
      <material name="trunk" />
    </visual>
  </link>
  <link name="left_shoulder_elevation_a_link" />
  <link name="left_shoulder_sweep_link" />
  <link name="left_shoulder_elevation_b_link" />
  <link name="left_shoulder">
    <visual>
      <origin xyz="0 0 -0.1445" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.034" length="0.289" />
      </geometry>
      <material name="left" />
    </visual>
  </link>
  <link name="left_elbow_flexion_link" />
  <link name="left_elbow">
    <visual>
      <origin xyz="0 0 -0.12325" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.034" length="0.2465" />
      </geometry>
      <material name="left" />
    </visual>
  </link>
  <link name="left_wrist_flexion_link" />
  <link name="left_wrist">
    <visual>
      <origin xyz="0 0 -0.0425" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.034" length="0.085" />
      </geometry>
      <material name="left" />
    </visual>
  </link>
  <link name="left_hand" />
  <link name="left_hip_flexion_a_link" />
  <link name="left_hip_abduction_link" />
  <link name="left_hip_flexion_b_link" />
  <link name="left_hip">
    <visual>
      <origin xyz="0 0 -0.20655" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.0544" length="0.4131" />
      </geometry>
      <material name="left" />
    </visual>
  </link>
  <link name="left_knee_flexion_link" />
  <link name="left_knee">
    <visual>
      <origin xyz="0 0 -0.20655" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.0425" length="0.4131" />
      </geometry>
      <material name="left" />
    </visual>
  </link>
  <link name="left_ankle_dorsiflexion_link" />
  <link name="left_ankle">
    <visual>
      <origin xyz="0.058682 0 -0.024909" rpy="0 1.972222 0" />
      <geometry>
        <cylinder radius="0.034" length="0.1275" />
      </geometry>
      <material name="left" />
    </visual>
  </link>
  <link name="left_foot" />
  <link name="right_shoulder_elevation_a_link" />
  <link name="right_shoulder_sweep_link" />
  <link name="right_shoulder_elevation_b_link" />
  <link name="right_shoulder">
    <visual>
      <origin xyz="0 0 -0.1445" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.034" length="0.289" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="right_elbow_flexion_link" />
  <link name="right_elbow">
    <visual>
      <origin xyz="0 0 -0.12325" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.034" length="0.2465" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="right_wrist_flexion_link" />
  <link name="right_wrist">
    <visual>
      <origin xyz="0 0 -0.0425" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.034" length="0.085" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="right_hand" />
  <link name="right_hip_flexion_a_link" />
  <link name="right_hip_abduction_link" />
  <link name="right_hip_flexion_b_link" />
  <link name="right_hip">
    <visual>
      <origin xyz="0 0 -0.20655" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.0544" length="0.4131" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="right_knee_flexion_link" />
  <link name="right_knee">
    <visual>
      <origin xyz="0 0 -0.20655" rpy="0 3.141593 0" />
      <geometry>
        <cylinder radius="0.0425" length="0.4131" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="right_ankle_dorsiflexion_link" />
  <link name="right_ankle">
    <visual>
      <origin xyz="0.058682 0 -0.024909" rpy="0 1.972222 0" />
      <geometry>
        <cylinder radius="0.034" length="0.1275" />
      </geometry>
      <material name="right" />
    </visual>
  </link>
  <link name="right_foot" />
  <joint name="spine_flexion" type="revolute">
    <parent link="pelvis" />
    <child link="spine_flexion_link" />
    <origin xyz="0 0 0.2125" />
    <axis xyz="0 1 0" />
    <limit lower="-0.785399" upper="1.570797" effort="0" velocity="30" />
  </joint>
  <joint name="spine_side_bend" type="revolute">
    <parent link="spine_flexion_link" />
    <child link="spine_side_bend_link" />
    <origin xyz="0 0 0" />
    <axis xyz="-1 0 0" />
    <limit lower="-0.959932" upper="0.959932" effort="0" velocity="30" />
  </joint>
  <joint name="spine_twist" type="revolute">
    <parent link="spine_side_bend_link" />
    <child link="spine" />
    <origin xyz="0 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-1.396264" upper="1.396264" effort="0" velocity="30" />
  </joint>
  <joint name="neck_tilt" type="revolute">
    <parent link="spine" />
    <child link="neck" />
    <origin xyz="0 0 0.2805" />
    <axis xyz="1 0 0" />
    <limit lower="-0.610866" upper="0.610866" effort="0" velocity="30" />
  </joint>
  <joint name="head_flexion" type="revolute">
    <parent link="neck" />
    <child link="head_flexion_link" />
    <origin xyz="0 0 0" />
    <axis xyz="0 1 0" />
    <limit lower="-1.221731" upper="1.483531" effort="0" velocity="30" />
  </joint>
  <joint name="head_side_bend" type="revolute">
    <parent link="head_flexion_link" />
    <child link="head_side_bend_link" />
    <origin xyz="0 0 0" />
    <axis xyz="-1 0 0" />
    <limit lower="-0.959932" upper="0.959932" effort="0" velocity="30" />
  </joint>
  <joint name="head_mount" type="fixed">
    <parent link="head_side_bend_link" />
    <child link="head" />
    <origin xyz="0 0 0.1785" />
  </joint>
  <joint name="left_shoulder_elevation_a" type="revolute">
    <parent link="neck" />
    <child link="left_shoulder_elevation_a_link" />
    <origin xyz="0 0.1785 0" />
    <axis xyz="0.866025 -0.5 0" />
    <limit lower="-0.5236" upper="1.919863" effort="0" velocity="30" />
  </joint>
  <joint name="left_shoulder_sweep" type="revolute">
    <parent link="left_shoulder_elevation_a_link" />
    <child link="left_shoulder_sweep_link" />
    <origin xyz="0 0 0" />
    <axis xyz="-0.353553 -0.612372 -0.707107" />
    <limit lower="-2.00713" upper="2.00713" effort="0" velocity="30" />
  </joint>
  <joint name="left_shoulder_elevation_b" type="revolute">
    <parent link="left_shoulder_sweep_link" />
    <child link="left_shoulder_elevation_b_link" />
    <origin xyz="0 0 0" />
    <axis xyz="0.866025 -0.5 0" />
    <limit lower="-0.5236" upper="1.919863" effort="0" velocity="30" />
  </joint>
  <joint name="left_shoulder_twist" type="revolute">
    <parent link="left_shoulder_elevation_b_link" />
    <child link="left_shoulder" />
    <origin xyz="0 0 0" />
    <axis xyz="0 0 -1" />
    <limit lower="-2.268929" upper="2.268929" effort="0" velocity="30" />
  </joint>
  <joint name="left_elbow_flexion" type="revolute">
    <parent link="left_shoulder" />
    <child link="left_elbow_flexion_link" />
    <origin xyz="0 0 -0.289" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.2618" upper="2.792528" effort="0" velocity="30" />
  </joint>
  <joint name="left_elbow_valgus" type="revolute">
    <parent link="left_elbow_flexion_link" />
    <child link="left_elbow" />
    <origin xyz="0 0 0" />
    <axis xyz="1 0 0" />
    <limit lower="-0.349067" upper="0.349067" effort="0" velocity="30" />
  </joint>
  <joint name="left_wrist_flexion" type="revolute">
    <parent link="left_elbow" />
    <child link="left_wrist_flexion_link" />
    <origin xyz="0 0 -0.2465" />
    <axis xyz="0 -1 0" />
    <limit lower="-1.570797" upper="1.570797" effort="0" velocity="30" />
  </joint>
  <joint name="left_wrist_deviation" type="revolute">
    <parent link="left_wrist_flexion_link" />
    <child link="left_wrist" />
    <origin xyz="0 0 0" />
    <axis xyz="1 0 0" />
    <limit lower="-1.483531" upper="1.483531" effort="0" velocity="30" />
  </joint>
  <joint name="left_hand_mount" type="fixed">
    <parent link="left_wrist" />
    <child link="left_hand" />
    <origin xyz="0 0 -0.085" />
  </joint>
  <joint name="left_hip_flexion_a" type="revolute">
    <parent link="pelvis" />
    <child link="left_hip_flexion_a_link" />
    <origin xyz="0 0.0901 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.436333" upper="1.352631" effort="0" velocity="30" />
  </joint>
  <joint name="left_hip_abduction" type="revolute">
    <parent link="left_hip_flexion_a_link" />
    <child link="left_hip_abduction_link" />
    <origin xyz="0 0 0" />
    <axis xyz="0.92388 0 0.382683" />
    <limit lower="-0.872666" upper="1.658064" effort="0" velocity="30" />
  </joint>
  <joint name="left_hip_flexion_b" type="revolute">
    <parent link="left_hip_abduction_link" />
    <child link="left_hip_flexion_b_link" />
    <origin xyz="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.436333" upper="1.352631" effort="0" velocity="30" />
  </joint>
  <joint name="left_hip_twist" type="revolute">
    <parent link="left_hip_flexion_b_link" />
    <child link="left_hip" />
    <origin xyz="0 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-1.221731" upper="1.483531" effort="0" velocity="30" />
  </joint>
  <joint name="left_knee_flexion" type="revolute">
    <parent link="left_hip" />
    <child link="left_knee_flexion_link" />
    <origin xyz="0 0 -0.4131" />
    <axis xyz="0 1 0" />
    <limit lower="-0.349067" upper="2.879794" effort="0" velocity="30" />
  </joint>
  <joint name="left_knee_valgus" type="revolute">
    <parent link="left_knee_flexion_link" />
    <child link="left_knee" />
    <origin xyz="0 0 0" />
    <axis xyz="1 0 0" />
    <limit lower="-0.349067" upper="0.349067" effort="0" velocity="30" />
  </joint>
  <joint name="left_ankle_dorsiflexion" type="revolute">
    <parent link="left_knee" />
    <child link="left_ankle_dorsiflexion_link" />
    <origin xyz="0 0 -0.4131" />
    <axis xyz="0 -1 0" />
    <limit lower="-1.308998" upper="0.959932" effort="0" velocity="30" />
  </joint>
  <joint name="left_ankle_toe_out" type="revolute">
    <parent link="left_ankle_dorsiflexion_link" />
    <child link="left_ankle" />
    <origin xyz="0 0 0" />
    <axis xyz="0.390731 0 0.920505" />
    <limit lower="-1.047199" upper="1.221731" effort="0" velocity="30" />
  </joint>
  <joint name="left_foot_mount" type="fixed">
    <parent link="left_ankle" />
    <child link="left_foot" />
    <origin xyz="0.117364 0 -0.049818" />
  </joint>
  <joint name="right_shoulder_elevation_a" type="revolute">
    <parent link="neck" />
    <child link="right_shoulder_elevation_a_link" />
    <origin xyz="0 -0.1785 0" />
    <axis xyz="-0.866025 -0.5 0" />
    <limit lower="-0.5236" upper="1.919863" effort="0" velocity="30" />
  </joint>
  <joint name="right_shoulder_sweep" type="revolute">
    <parent link="right_shoulder_elevation_a_link" />
    <child link="right_shoulder_sweep_link" />
    <origin xyz="0 0 0" />
    <axis xyz="0.353553 -0.612372 0.707107" />
    <limit lower="-2.00713" upper="2.00713" effort="0" velocity="30" />
  </joint>
  <joint name="right_shoulder_elevation_b" type="revolute">
    <parent link="right_shoulder_sweep_link" />
    <child link="right_shoulder_elevation_b_link" />
    <origin xyz="0 0 0" />
    <axis xyz="-0.866025 -0.5 0" />
    <limit lower="-0.5236" upper="1.919863" effort="0" velocity="30" />
  </joint>
  <joint name="right_shoulder_twist" type="revolute">
    <parent link="right_shoulder_elevation_b_link" />
    <child link="right_shoulder" />
    <origin xyz="0 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-2.268929" upper="2.268929" effort="0" velocity="30" />
  </joint>
  <joint name="right_elbow_flexion" type="revolute">
    <parent link="right_shoulder" />
    <child link="right_elbow_flexion_link" />
    <origin xyz="0 0 -0.289" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.2618" upper="2.792528" effort="0" velocity="30" />
  </joint>
  <joint name="right_elbow_valgus" type="revolute">
    <parent link="right_elbow_flexion_link" />
    <child link="right_elbow" />
    <origin xyz="0 0 0" />
    <axis xyz="-1 0 0" />
    <limit lower="-0.349067" upper="0.349067" effort="0" velocity="30" />
  </joint>
  <joint name="right_wrist_flexion" type="revolute">
    <parent link="right_elbow" />
    <child link="right_wrist_flexion_link" />
    <origin xyz="0 0 -0.2465" />
    <axis xyz="0 -1 0" />
    <limit lower="-1.570797" upper="1.570797" effort="0" velocity="30" />
  </joint>
  <joint name="right_wrist_deviation" type="revolute">
    <parent link="right_wrist_flexion_link" />
    <child link="right_wrist" />
    <origin xyz="0 0 0" />
    <axis xyz="-1 0 0" />
    <limit lower="-1.483531" upper="1.483531" effort="0" velocity="30" />
  </joint>
  <joint name="right_hand_mount" type="fixed">
    <parent link="right_wrist" />
    <child link="right_hand" />
    <origin xyz="0 0 -0.085" />
  </joint>
  <joint name="right_hip_flexion_a" type="revolute">
    <parent link="pelvis" />
    <child link="right_hip_flexion_a_link" />
    <origin xyz="0 -0.0901 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.436333" upper="1.352631" effort="0" velocity="30" />
  </joint>
  <joint name="right_hip_abduction" type="revolute">
    <parent link="right_hip_flexion_a_link" />
    <child link="right_hip_abduction_link" />
    <origin xyz="0 0 0" />
    <axis xyz="-0.92388 0 -0.382683" />
    <limit lower="-0.872666" upper="1.658064" effort="0" velocity="30" />
  </joint>
  <joint name="right_hip_flexion_b" type="revolute">
    <parent link="right_hip_abduction_link" />
    <child link="right_hip_flexion_b_link" />
    <origin xyz="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.436333" upper="1.352631" effort="0" velocity="30" />
  </joint>
  <joint name="right_hip_twist" type="revolute">
    <parent link="right_hip_flexion_b_link" />
    <child link="right_hip" />
    <origin xyz="0 0 0" />
    <axis xyz="0 0 -1" />
    <limit lower="-1.221731" upper="1.483531" effort="0" velocity="30" />
  </joint>
  <joint name="right_knee_flexion" type="revolute">
    <parent link="right_hip" />
    <child link="right_knee_flexion_link" />
    <origin xyz="0 0 -0.4131" />
    <axis xyz="0 1 0" />
    <limit lower="-0.349067" upper="2.879794" effort="0" velocity="30" />
  </joint>
  <joint name="right_knee_valgus" type="revolute">
    <parent link="right_knee_flexion_link" />
    <child link="right_knee" />
    <origin xyz="0 0 0" />
    <axis xyz="-1 0 0" />
    <limit lower="-0.349067" upper="0.349067" effort="0" velocity="30" />
  </joint>
  <joint name="right_ankle_dorsiflexion" type="revolute">
    <parent link="right_knee" />
    <child link="right_ankle_dorsiflexion_link" />
    <origin xyz="0 0 -0.4131" />
    <axis xyz="0 -1 0" />
    <limit lower="-1.308998" upper="0.959932" effort="0" velocity="30" />
  </joint>
  <joint name="right_ankle_toe_out" type="revolute">
    <parent link="right_ankle_dorsiflexion_link" />
    <child link="right_ankle" />
    <origin xyz="0 0 0" />
    <axis xyz="-0.390731 0 -0.920505" />
    <limit lower="-1.047199" upper="1.221731" effort="0" velocity="30" />
  </joint>
  <joint name="right_foot_mount" type="fixed">
    <parent link="right_ankle" />
    <child link="right_foot" />
    <origin xyz="0.117364 0 -0.049818" />
  </joint>
</robot>
