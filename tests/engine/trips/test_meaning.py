import pytest

from roadjury.engine.trips.columns.column_roles import meaning_of

NAMES = """
time_s | time s
Time (s) | time s
Zeit [ms] | time ms
Time (hh:mm:ss) | time
Date (dd/mm/yyyy) | date
Temps (s) | time s
timestamp_ms | time ms
Global_Time | time
header.stamp | time
Time since start in ms | time ms
YYYY-MO-DD HH-MI-SS_SSS | time
GPS Time | fix_time
locationTimestamp_since1970(s) | fix_time s
speed_kmh | speed km/h
speedKmh | speed km/h
Speed km/h | speed km/h
speed_km_h | speed km/h
speed_m_s | speed m/s
speed_ms | speed m/s
velocity_mps | speed m/s
Vehicle speed (MPH) | speed mph
Vehicle Speed Sensor [km/h] | speed km/h
GPS Speed (Meters/second) | speed m/s
LOCATION Speed ( Kmh) | speed km/h
Ground Speed | speed
WheelBasedVehicleSpeed | speed
Geschwindigkeit (km/h) | speed km/h
Fahrzeuggeschwindigkeit | speed
Vitesse du véhicule (km/h) | speed km/h
Velocidad | speed
SoG [knots] | speed knots
v_Vel | speed
vEgo | speed
vf | speed
SPEED_KPH | speed km/h
xVelocity | velocity_x
field.twist.twist.linear.x | velocity_x
vn | velocity_y
speed_limit_kmh | speed_limit km/h
Tempolimit | speed_limit
Lat | latitude
Lat. | latitude
LATITUDE N/S | latitude
LOCATION Latitude : | latitude
Breitengrad (°) | latitude deg
latitudeE7 | latitude 1e-7deg
Längengrad | longitude
GPS_Long | longitude
lng | longitude
Local_X | x
xCenter | x
pose.position.y | y
UTM Easting (m) | x m
Bearing | heading
psi_rad | heading rad
accel_x_ms2 | accel_x m/s2
ACCELEROMETER X (m/s²) | accel_x m/s2
Acceleration y (m/s^2) | accel_y m/s2
Beschleunigung z (m/s^2) | accel_z m/s2
linear_acceleration.x | accel_x
GForceX | accel_x
gFx | accel_x
G Force Lat | accel_lat g
GPS LatAcc | accel_lat
LateralAcc | accel_lat
Querbeschleunigung | accel_lat
Längsbeschleunigung [m/s²] | accel_long m/s2
Longitudinal acceleration (G) | accel_long g
angular_velocity.z | gyro_z
gyroRotationX(rad/s) | gyro_x rad/s
Yaw Rate (°/s) | yaw_rate deg/s
yaw_rate_dps | yaw_rate deg/s
Steering Angle | steering
SteeringWheelAngle [deg] | steering deg
steer | steering
Gierrate | yaw_rate
Rating_Videorating | workload
driver_id | driver
Vehicle_ID | vehicle
Vehicle | vehicle
Licence plate | vehicle
trackId | track
Horizontal Accuracy (m) | accuracy m
"""
DECOYS = """
Engine speed (rpm) | Engine_Speed | WindSpeedAv | Fan speed | Average trip speed(km/h) | Vertical speed (m/s)
GPS vs OBD Speed difference(km/h) | speedAccuracy | Cruise set speed (km/h) | Lap Time
Time_Headway | Fuel Trim Bank 1 Long Term(%) | TC_Gain | Accelerator pedal (%)
Steering torque | Steering angle rate | magX(µT)
precedingXVelocity | Altitude | Acceleration Sensor(Total)(g) | Gear | SpeedValidityCounter | Track name
"""


@pytest.mark.parametrize("line", NAMES.strip().splitlines())
def test_columns_are_recognised_by_meaning_in_any_letter_case(line):
    name, expected = line.split(" | ")
    for spelling in (name, name.lower(), name.upper()):
        meaning = meaning_of(spelling)
        assert meaning, spelling
        assert f"{meaning.kind} {meaning.unit.name if meaning.unit else ''}".strip() == expected


@pytest.mark.parametrize("name", DECOYS.strip().replace("\n", " | ").split(" | "))
def test_look_alikes_get_no_role(name):
    assert meaning_of(name) is None
