# The printed report: English, then Korean.
report:
  title: [Movement report, 동작 평가 보고서]
  title_exercise: [Exercise report, 운동 보고서]
  unnamed: [No name given, 이름 없음]
  age: ["{age} years", "{age}세"]
  female: [Female, 여성]
  male: [Male, 남성]
  summary: [Summary, 요약]
  done: [What was done, 수행 내용]
  result: [Result, 결과]
  against: [Against the target or norm, 목표·기준값 대비]
  change: [Change since last time, 지난번 대비 변화]
  invalid: [Not valid., 유효하지 않음.]
  no_result: [No valid result, 유효한 결과 없음]
  count_over: ["{count} complete, {of} prescribed", "{count}회 완료, 처방 {of}회"]
  count: ["{count} of {of} complete", "{of}회 중 {count}회 완료"]
  count_alone: ["{count} complete", "{count}회 완료"]
  sets: [", {count} sets", ", {count}세트"]
  set_of: [", set {set} of {sets}", ", {sets}세트 중 {set}세트"]
  corrected:
    - "Corrected by the therapist from {counted} to {corrected}"
    - "치료사가 {counted}회에서 {corrected}회로 정정"
  faults: ["Partial {partial}, compensated {compensated}", "부분 수행 {partial}회, 보상 동작 {compensated}회"]
  mean_peak: [Mean peak, 평균 최댓값]
  symmetry: [Symmetry, 대칭 지수]
  score: [Score, 점수]
  other_side: [Other side, 반대쪽]
  not_tested: [Not tested, 검사 안 함]
  not_measured: [Not measured, 측정 안 됨]
  no_repetition: [No repetition was counted, 집계된 동작 없음]
  prescription: [Prescription, 처방]
  prescribed: ["{count} times to {target}", "{target}까지 {count}회"]
  prescribed_once: ["once to {target}", "{target}까지 1회"]
  prescribed_goal_once: [once to the goal, 목표 지점까지 1회]
  prescribed_goal: ["{count} times to the goal", "목표 지점까지 {count}회"]
  side_left: [left side, 왼쪽]
  side_right: [right side, 오른쪽]
  side_both: [both sides together, 양쪽 함께]
  side_either: [either side, 어느 쪽이든]
  not_past: ["not past {limit}", "{limit} 넘지 않기"]
  held_for: ["held for {time}", "{time} 유지"]
  not_stored: [Not stored, 저장되지 않음]
  new_prescription: [The prescription changed, 처방 변경됨]
  changed: ["Changed:", "변경:"]
  target_met: [at the target, 목표 도달]
  past_limit: [past the limit, 한계 초과]
  short_by: ["{by} short", "{by} 부족"]
  since: ["Since {date}", "{date} 대비"]
  first_time: [No earlier visit, 이전 기록 없음]
  nothing_to_compare: [No earlier figure to compare with, 비교할 수치 없음]
  near_target: [The target is within the ± interval, 목표가 ± 구간 안에 있음]
  not_comparable:
    - "Not comparable: a test was done differently or cut short"
    - "비교 불가: 검사 조건이 다르거나 중간에 끊김"
  change_unknown: [The uncertainty is not known, 불확도를 알 수 없음]
  change_within: ["Within the uncertainty of {least}", "불확도 {least} 이내"]
  change_better: ["Better: exceeds the uncertainty of {least}", "호전: 불확도 {least} 초과"]
  change_worse: ["Worse: exceeds the uncertainty of {least}", "악화: 불확도 {least} 초과"]
  change_further:
    - "Further: exceeds the uncertainty of {least}"
    - "범위 증가: 불확도 {least} 초과"
  change_less_far:
    - "Less far: exceeds the uncertainty of {least}"
    - "범위 감소: 불확도 {least} 초과"
  change_real: ["Exceeds the uncertainty of {least}", "불확도 {least} 초과"]
  no_age: [Give the age to compare with a norm, 기준값과 비교하려면 나이가 필요합니다]
  no_norm: [No norm for this age is included, 이 나이의 기준값은 수록되어 있지 않습니다]
  off_protocol: ["The protocol differed from the norm's: see below", 기준값의 검사 조건과 다릅니다(아래 참조)]
  ages: ["ages {youngest}–{oldest}", "{youngest}~{oldest}세"]
  ages_from: ["ages {youngest} and over", "{youngest}세 이상"]
  female_group: [women, 여성]
  male_group: [men, 남성]
  norm_mean_high: ["Healthy mean {value}, {group}", "건강인 평균 {value}({group})"]
  norm_mean_low: ["Healthy mean {value}, {group}", "건강인 평균 {value}({group})"]
  norm_below_average_high:
    - "Under {value} is worse than average, {group}"
    - "{value} 미만이면 평균보다 나쁨({group})"
  norm_below_average_low:
    - "Over {value} is worse than average, {group}"
    - "{value} 초과면 평균보다 나쁨({group})"
  norm_fall_risk_low:
    - "{value} or more flags a risk of falling, {group}"
    - "{value} 이상이면 낙상 위험({group})"
  norm_close: [Too close to the norm to tell, 기준값과 구별되지 않음]
  norm_open: ["Cut short, so not comparable", 중간에 끊겨 비교할 수 없음]
  mean_better: [Better than the mean, 평균보다 좋음]
  mean_worse: [Worse than the mean, 평균보다 나쁨]
  below_average_better: [Average or better, 평균 이상]
  below_average_worse: [Worse than average, 평균보다 나쁨]
  fall_risk_better: [No fall-risk flag, 낙상 위험 기준 미해당]
  fall_risk_worse: [Flagged for fall risk, 낙상 위험 기준 해당]
  cautions: [Read with care, 해석 시 주의]
  new_person:
    - "Another person appears at {time}, so these figures may mix two people. Split the recording there."
    - "{time}에 다른 사람이 나타나 두 사람의 수치가 섞였을 수 있습니다. 그 지점에서 녹화를 나누세요."
  camera_moved:
    - "The camera moved, so distances and the trunk's lean are less certain. Put it on a stand."
    - 카메라가 움직여 거리와 몸통 기울기가 덜 확실합니다. 거치대에 고정하세요.
  height_assumed:
    - "No height was given, so lengths, distances and speeds rest on an assumed stature. Angles and times do not."
    - "키를 입력하지 않아 길이, 거리, 속도는 가정한 키에 따른 값입니다. 각도와 시간은 영향을 받지 않습니다."
  self_calibrated:
    - "The cameras were calibrated from the person, which is less exact than with a board."
    - 보정판 없이 사람의 움직임으로 카메라를 보정했으므로 보정판을 쓸 때보다 덜 정확합니다.
  as_warned: ["{text}", "처리 중 경고(영문): {text}"]
  on_assumed_height: [Rests on an assumed height, 가정한 키에 따른 값]
  withheld: ["Withheld for this share of the time: {names}. {why}", "다음 비율의 시간 동안 값을 보류했습니다: {names}. {why}"]
  ranges: [Range of motion, 관절 가동 범위]
  ranges_used:
    - "How far the exercised joints moved during the repetitions. A joint's full range may be greater."
    - 운동 중 해당 관절이 움직인 범위입니다. 실제 최대 가동 범위는 더 클 수 있습니다.
  movement: [Movement (degrees), 움직임(도)]
  usual_range: [Usual (AAOS), 정상 범위(AAOS)]
  phase_bars: ["Each bar is a phase's share of the whole time.", 막대는 전체 시간에서 각 구간이 차지하는 비율입니다.]
  steady_steps: [Steady steps measured, 측정한 일정한 걸음 수]
  stands_at: ["Upright, counting from the first movement, at:", "첫 움직임부터 완전히 일어선 시점:"]
  distance: ["The pelvis went {distance:.1f} m from the seat.", "골반이 의자에서 {distance:.1f} m까지 이동했습니다."]
  cycle_axis:
    - "Across: percent of the gait cycle, from one heel strike to the next of the same foot."
    - "가로축: 보행 주기(%). 발꿈치가 닿은 뒤 같은 발이 다시 닿을 때까지입니다."
  cycle_band: [± 1 standard deviation between cycles, 주기 간 ±1 표준편차]
  toe_off: [Toe off, 발가락 떼기]
  reference: ["Scored against: {names}.", "점수의 기준 동작: {names}."]
  reference_unknown: ["The reference's name was not stored.", 기준 동작의 이름이 저장되어 있지 않습니다.]
  ended_time_limit: [The time limit ended the set., 제한 시간이 되어 세트가 끝났습니다.]
  ended_attempts:
    - The set ended after twice the prescribed attempts.
    - 처방 횟수의 두 배를 시도한 뒤 세트가 끝났습니다.
  ended_skipped: [The set was skipped., 세트를 건너뛰었습니다.]
  numbered: [The numbers above are the repetitions., 위의 숫자는 반복 번호입니다.]
  curve_axes:
    - "{measure} ({unit}) against time (s)."
    - "시간(초)에 따른 {measure}({unit})."
  trend_axes: ["{figure} ({unit}) against the date.", "날짜에 따른 {figure}({unit})."]
  unit_deg: [degrees, 도]
  unit_m: [cm, cm]
  unit_s: [s, 초]
  unit_m/s: [m/s, m/s]
  unit_: [count, 회]
  interval_band: ["95% interval", "95% 구간"]
  interval_bar: ["95% interval", "95% 구간"]
  whole_range: ["Whole range, ▽ lowest to △ highest", "전체 범위(▽ 최소, △ 최대)"]
  target: [Target, 목표]
  limit: [Limit, 한계]
  complete: [Complete, 완료]
  partial: [Partial, 부분 수행]
  number: [No., 번호]
  side: [Side, 쪽]
  by_left: [Left, 왼쪽]
  by_right: [Right, 오른쪽]
  by_both: [Both, 양쪽]
  peak: [Peak, 최댓값]
  arc: [Arc, 이동량]
  out: [Out, 가기]
  at_target: [Held, 유지]
  back: [Back, 오기]
  sparc: [SPARC, SPARC]
  remarks: [Reasons and remarks, 사유와 소견]
  compensation: ["{name} {size} (allowed {limit}).", "{name} {size}(허용 {limit})."]
  too_far: [Past the limit., 한계를 넘었습니다.]
  goal_reached: [Goal reached., 목표 지점에 도달했습니다.]
  trend: ["Trend: {name}", "경과: {name}"]
  visit: [Visit, 방문]
  listed:
    - "The table has the last {count} visits, and the chart all of them."
    - "표에는 최근 {count}회, 그래프에는 모든 방문을 표시했습니다."
  recording: [The recording, 녹화 정보]
  tracked:
    - "{duration} at {rate} frames a second, with the person tracked in {share:.0%} of them."
    - "길이 {duration}, 초당 {rate}프레임이며 그중 {share:.0%}에서 사람을 추적했습니다."
  gaps: ["Gaps in the recording: {count}, the longest {longest}.", "끊긴 구간은 {count}곳이며 가장 긴 것은 {longest}입니다."]
  no_gaps: [There were no gaps., 끊긴 구간은 없습니다.]
  no_uncertainty:
    - "The motion file states no uncertainty, so its angles have no ± interval."
    - 동작 파일에 불확도 정보가 없어 각도에 ± 구간을 표시하지 않았습니다.
  one_camera:
    - "One camera: movement towards it is the least certain."
    - 카메라 한 대로 촬영했으므로 카메라 쪽을 향한 움직임이 가장 불확실합니다.
  cameras: ["{count} cameras.", "카메라 {count}대로 촬영했습니다."]
  mirrored:
    - "The picture was taken to be mirrored, as a selfie may be, and was turned back."
    - 영상이 셀카처럼 좌우 반전된 것으로 보고 되돌려 분석했습니다.
  not_mirrored:
    - "The picture was assumed not to be mirrored. If it was, left and right are exchanged."
    - 영상이 좌우 반전되지 않았다고 가정했습니다. 반전된 영상이라면 왼쪽과 오른쪽이 바뀝니다.
  absent: ["Declared absent, and not measured: {parts}.", "없는 부위로 지정되어 측정하지 않음: {parts}."]
  key: [Key, 용어와 기호]
  not_medical:
    - motion_restore is not a medical device and is not safety-rated.
    - motion_restore는 의료기기가 아니며 안전 인증을 받지 않았습니다.
  not_medical_short: [motion_restore · Not a medical device, motion_restore · 의료기기가 아닙니다]
  confirm:
    - Its figures are estimates. Confirm them before making a clinical decision.
    - 수치는 추정값입니다. 임상 판단 전에 직접 확인하세요.
term:
  margin: [±, ±]
  change: [Change., 변화.]
  assumed: ["*", "*"]
  dash: [–, –]
  neutral_zero: [5-0-135, 5-0-135]
  inferred: [†, †]
  not_tested: ["Not tested, not measured.", "검사 안 함, 측정 안 됨."]
  symmetry: [Symmetry., 대칭 지수.]
  gait: ["Step, stance.", "걸음, 디딤기."]
  at_least: [≥, ≥]
  complete: ["Complete, partial.", "완료, 부분 수행."]
  compensated: [Compensated., 보상 동작.]
  peak: ["Peak, arc.", "최댓값, 이동량."]
  times: ["Out, held, back.", "가기, 유지, 오기."]
  sparc: [SPARC., SPARC.]
  score: [Score., 점수.]
  corrected: [8 → 9, 8 → 9]
meaning:
  margin:
    - "is the measurement's 95% interval. For a mean peak it includes the scatter between repetitions."
    - "측정값의 95% 구간입니다. 평균 최댓값에는 반복 간의 편차도 포함됩니다."
  change:
    - "It counts as real only if it exceeds the two visits' combined uncertainty. People also vary from day to day."
    - 두 방문의 불확도를 합한 값보다 클 때만 실제 변화로 봅니다. 사람의 상태는 날마다 달라지기도 합니다.
  assumed:
    - "A visit stored no uncertainty, so at least 10° is used: about the least change that a goniometer shows at the knee."
    - 불확도가 저장되지 않은 방문이 있어 10° 이상을 적용했습니다. 각도계로 무릎에서 구별할 수 있는 최소 변화 정도입니다.
  dash: [No figure., 수치 없음.]
  neutral_zero:
    - "is a neutral-zero range: 5° in the first direction named, through neutral, to 135° in the second. 0-10-90 never reached neutral, and went from 10° to 90°. Its two ± are for the two ends."
    - "중립 0도법 표기입니다. 앞에 적은 방향으로 5°, 중립을 지나, 뒤에 적은 방향으로 135°입니다. 0-10-90은 중립에 이르지 못하고 10°에서 90°까지 움직인 것입니다. 두 ± 값은 양 끝의 구간입니다."
  inferred:
    - "Inferred: a joint of this angle was placed by the body model, not seen."
    - "추정값: 이 각도에 쓰인 관절을 직접 보지 못하고 신체 모델로 추정했습니다."
  not_tested:
    - "The first was not moved or not asked for. The second was asked for, but not seen well enough."
    - "앞의 것은 움직이지 않았거나 요청하지 않은 경우, 뒤의 것은 요청했으나 충분히 보이지 않은 경우입니다."
  symmetry:
    - "100 × (right − left) / their mean, of the movement from the starting position or of the gait figure. 0% is equal, and + means that the right is greater."
    - "100 × (오른쪽 − 왼쪽) / 양쪽 평균. 시작 자세에서 움직인 양 또는 해당 보행 수치로 계산합니다. 0%는 같음, +는 오른쪽이 큼을 뜻합니다."
  gait:
    - "A side's step ends with its heel strike. Stance is the share of the cycle with that foot on the ground. Cadence is steps a minute."
    - 각 쪽의 걸음은 그 발의 발꿈치가 닿을 때 끝납니다. 디딤기는 주기 중 그 발이 바닥에 닿아 있는 비율입니다.
  at_least: ["At least: the test was cut short.", 검사가 중간에 끊겼으므로 실제 값은 그 이상입니다.]
  complete:
    - "A complete repetition met the whole prescription. A partial one is shaded, and has its reason."
    - 처방을 모두 충족하면 완료입니다. 부분 수행은 음영으로 표시하고 사유를 적었습니다.
  compensated:
    - Another part of the body moved more than the exercise allows.
    - 다른 신체 부위가 허용 범위보다 많이 움직인 경우입니다.
  peak:
    - "The furthest point towards the target, and the way there from rest. For both sides together, their mean."
    - "목표 쪽으로 가장 멀리 간 값과, 쉬는 자세에서 그곳까지 움직인 양입니다. 양쪽을 함께 한 경우에는 평균입니다."
  times: ["The time to the peak, at the target, and back to rest.", "최댓값까지 간 시간, 목표에 머문 시간, 돌아온 시간입니다."]
  sparc:
    - "Smoothness on the way out: about −1.4 is smooth, and lower is jerkier."
    - "가는 동작의 부드러움입니다. −1.4 안팎이면 부드럽고, 낮을수록 끊깁니다."
  score:
    - 100 matches the reference. Smaller figures beside it are by body part. ▽ marks a poor repetition.
    - 기준 동작과 같으면 100입니다. 작은 글씨는 부위별 점수이고 ▽는 미흡한 동작입니다.
  corrected: ["The count, and the therapist's correction.", 집계한 횟수와 치료사가 정정한 횟수입니다.]
compensation:
  trunk_lean: [Trunk lean, 몸통 기울임]
  trunk_side_lean: [Trunk side lean, 몸통 옆 기울임]
  trunk_twist: [Trunk twist, 몸통 비틀림]
  shoulder_hike: [Shoulder hike, 어깨 올림]
  pelvic_drop: [Pelvic drop, 골반 처짐]
  knee_inward: [Knee falling inward, 무릎 안쪽 쏠림]
  knee_bend: [Knee bend, 무릎 굽힘]
  elbow_bend: [Elbow bend, 팔꿈치 굽힘]
protocol:
  range_of_motion: [Active movement of one joint at a time., 한 번에 한 관절씩 스스로 움직인 범위입니다.]
  five_times_sit_to_stand:
    - "Five full stands with the arms crossed, timed from the first movement to sitting after the fifth."
    - 팔을 엇갈려 얹고 다섯 번 완전히 일어섭니다. 첫 움직임부터 다섯 번째로 앉을 때까지 잽니다.
  chair_stand_30s:
    - Full stands in 30 s from the first movement. One that is over halfway up at the end counts.
    - 첫 움직임부터 30초 동안 완전히 일어선 횟수입니다. 종료 시 절반 넘게 일어섰으면 한 번으로 셉니다.
  timed_up_and_go:
    - "Rise, walk 3 m, turn, walk back and sit, timed from the first movement to sitting."
    - 일어나 3 m를 걷고 돌아와 앉습니다. 첫 움직임부터 앉을 때까지 잽니다.
  single_leg_stance:
    - "Timed from lifting a foot until it touches down, the other moves, or 45 s are up. The side is the leg stood on, and the longest attempt counts. Sway is the trunk's typical distance from its mean place."
    - "발을 든 때부터 그 발이 닿거나, 디딘 발이 움직이거나, 45초가 될 때까지 잽니다. 표시한 쪽은 디딘 다리이며 가장 긴 시도를 씁니다. 흔들림은 몸통이 평균 위치에서 벗어난 평균적인 거리입니다."
  functional_reach:
    - "How far the hand travels forward from a level arm, without a step. The furthest attempt counts."
    - 팔을 수평으로 든 자세에서 발을 떼지 않고 손이 앞으로 나간 거리입니다. 가장 멀리 간 시도를 씁니다.
  gait:
    - "Steady walking in a straight line. Turns, standing, starting and stopping are left out."
    - "똑바로 일정하게 걸은 구간입니다. 돌기, 서 있기, 출발과 정지는 제외했습니다."
range:
  shoulder_flexion: [Shoulder extension/flexion, 어깨 폄/굽힘]
  shoulder_abduction: [Shoulder adduction/abduction, 어깨 모음/벌림]
  shoulder_rotation: [Shoulder internal/external rotation, 어깨 안쪽/바깥 돌림]
  elbow_flexion: [Elbow extension/flexion, 팔꿈치 폄/굽힘]
  hip_flexion: [Hip extension/flexion, 엉덩관절 폄/굽힘]
  hip_abduction: [Hip adduction/abduction, 엉덩관절 모음/벌림]
  hip_rotation: [Hip internal/external rotation, 엉덩관절 안쪽/바깥 돌림]
  knee_flexion: [Knee extension/flexion, 무릎 폄/굽힘]
  ankle_dorsiflexion: [Ankle plantar flexion/dorsiflexion, 발목 발바닥 굽힘/발등 굽힘]
  trunk_flexion: [Trunk extension/flexion, 몸통 폄/굽힘]
  trunk_side_bend: [Trunk side bend right/left, 몸통 오른쪽/왼쪽 옆굽힘]
  trunk_rotation: [Trunk rotation right/left, 몸통 오른쪽/왼쪽 돌림]
  neck_flexion: [Neck extension/flexion, 목 폄/굽힘]
  neck_side_bend: [Neck side bend right/left, 목 오른쪽/왼쪽 옆굽힘]
  neck_rotation: [Neck rotation right/left, 목 오른쪽/왼쪽 돌림]
