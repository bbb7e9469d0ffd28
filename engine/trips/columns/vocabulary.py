"""The words that column names are made of, in several languages, and what each stands for."""

import re
from functools import lru_cache

from roadjury.engine.trips.columns.units import UNITS

_WORDS = {
    "time": "time timestamp timestamps stamp datetime ts t utc epoch unix elapsed clock tow itow gpst uptime "
    "zeit zeitstempel uhrzeit temps heure horodatage tiempo hora tempo ora tijd tid czas cas время 时间",
    "date": "date datum fecha",
    "frame": "frame frames timestep step tick",
    "speed": "speed spd velocity vel v vss twist sog geschwindigkeit geschw vitesse velocidad velocidade "
    "velocita snelheid hastighet predkosc rychlost скорость 速度 车速",
    "limit": "limit limite limitation posted begrenzung",
    "lat": "lat",
    "lon": "lon long lng",
    "latitude": "latitude lattitude latitud latitudine breitengrad breite breedtegraad широта 纬度",
    "longitude": "longitude longtitude longitud longitudine langengrad laengengrad lange laenge "
    "lengtegraad долгота 经度",
    "lateral": "lateral laterale quer transversal transversale transverse cornering",
    "longitudinal": "longitudinal longitudinale langs laengs inline forward fwd",
    "x": "x",
    "y": "y",
    "z": "z",
    "east": "east easting",
    "north": "north northing",
    "position": "position pos coordinate coordinates coord posicion posizione positie center centre",
    "accel": "accel acc accl acce a acceleration accelerations accelerometer beschleunigung "
    "beschleunigungssensor accelerometre aceleracion acelerometro aceleracao accelerazione accelerometro "
    "versnelling versnellingsmeter",
    "g": "g gs gf gforce",
    "gyro": "gyro gyr gyroscope gyroskop gyroscoop giroscopio drehrate",
    "angular": "angular rotation rot",
    "rate": "rate",
    "yaw": "yaw gier lacet guinada psi",
    "heading": "heading hdg head direction dir azimuth richtung fahrtrichtung direccion direzione richting",
    "course": "course bearing cog kurs cap rumbo",
    "steering": "steering steer swa lenkwinkel lenkradwinkel volant volante",
    "angle": "angle winkel",
    "gravity": "gravity grav schwerkraft gravite gravedad",
    "accuracy": "accuracy hacc eph epe hdop dilution precision genauigkeit",
    "distance": "distance dist odometer odo strecke distancia",
    "valid": "valid validity",
    "fix": "fix",
    "satellites": "satellites sats sat nsat satelliten satelites",
    "workload": "workload videorating arbeitsbelastung",
    "rating": "rating",
    "driver": "driver participant fahrer conducteur conductor",
    "track": "track",
    "trip": "trip case journey",
    "id": "id uuid vin",
    "name": "name",
    "type": "type class category label quality status",
    "focal": "focal",
    # These only qualify a meaning.
    "gps": "gps gnss location loc standort ubicacion localisation localizacao locatie",
    "vehicle": "vehicle veh car obd obdii can ecu ego fahrzeug vehicule vehiculo veiculo veicolo agent "
    "object actor device speedometer",
    "wheel": "wheel wheels",
    "linear": "linear lineare lineaire lineal user",
    "total": "total",
    "": "value sensor axis data local global raw logging log true ground over of in the de du del la since "
    "start reboot horizontal horizontale current field header pose imu txt force used num number "
    "system session record recorded sample sim simulation phone utm based measured actual decimal rel "
    "relative abs absolute world map calc filtered smoothed experiment locale index level "
    "traveled travelled road legal s w n e",
    "veto": "engine motor rpm wind air fan pump turbo turbine shaft gear vertical vert climb up down avg "
    "average mean max maximum min minimum top std sd var variance covariance error err diff difference delta "
    "target set setpoint desired cruise command cmd request warning pedal throttle torque mag "
    "magnetic magnetometer magnetfeld orientation quaternion roll pitch uncalibrated bias offset jerk alt "
    "altitude height headway gap lead leader preceding following front rear left "
    "right origin destination end dest zone timezone duration remaining best fuel battery temp view "
    "confidence confirmed lane crank ecef pixel image gaze mouse update age slope drehzahl moteur "
    "charge charging soc power limiter governor trouble dtc mil cleared idle idling collision ttc home",
}
CONCEPTS = {word: concept for concept, words in _WORDS.items() for word in words.split()}
_VEHICLE = re.compile(
    r"(vehicle|veh|car|van|truck|lorry|taxi|asset|fahrzeug|vehicule|vehiculo|veiculo|veicolo|voertuig)"
    r"(id|name|number|no|nr|num|code|label|key|uuid|vin|plate|reg|registration)?"
    r"|vin|(licen[cs]e|number|reg|registration)?plate(number|no)?|registration(number|no)?|reg(number|no)"
    r"|fleet(number|no)|kennzeichen|immatriculation|matricula|targa|kenteken"
)
_COMPOUNDS = {
    "vego": "ego speed",
    "deviceid": "device id",
    "imei": "device id",
    "vf": "speed forward",
    "vn": "speed north",
    "ve": "speed east",
    "tempolimit": "speed limit",
    "maxspeed": "speed limit",
    "geschwindigkeitsbegrenzung": "speed limit",
    "hochstgeschwindigkeit": "speed limit",
    **{f"w{axis}": f"gyro {axis}" for axis in "xyz"},
}
_KNOWN = {*CONCEPTS, *(spelling for spelling in UNITS if spelling.isalnum())}
_SHORT_WORDS = {"x", "y", "z", "id", "ms", "ns", "us", "gs", "of", "up", "e7", "e6"}
_DIRECTIONS = {"x", "y", "z", "lat", "lon", "lateral", "longitudinal", "accel"}
_LONGEST_RUN = 64


def names_a_vehicle(words: list[str]) -> bool:
    """Whether a column with these words says which vehicle a row is from."""
    return _VEHICLE.fullmatch("".join(words)) is not None


def words_of(name: str) -> list[str]:
    """The same for `gpsSpeed`, `GPS_SPEED` and `gpsspeed`. `name` has plain letters."""
    words: list[str] = []
    for run in re.findall(r"[^\W_]+", name):
        pieces = [run] if _split(run.lower()) else re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\w+", run)
        for piece in map(str.lower, pieces):
            words += _split(piece) or [piece]
    return words


@lru_cache(4096)
def _split(run: str) -> tuple[str, ...]:
    """The fewest known words that spell `run`; nothing if there are none."""
    if run in _COMPOUNDS:
        return tuple(_COMPOUNDS[run].split())
    if run in _KNOWN or run.isdigit():
        return (run,)
    if len(run) > _LONGEST_RUN:
        return ()
    ways = [
        (run[:cut], *rest)
        for cut in range(len(run) - 1, 0, -1)
        if run[:cut] in _KNOWN and (rest := _split(run[cut:]))
    ]
    return min(filter(_reads_as_words, ways), key=len, default=())


def _reads_as_words(way: tuple[str, ...]) -> bool:
    """Short words spell too much by chance: "gain" is not g, a, in."""
    directed = any(CONCEPTS.get(word) in _DIRECTIONS for word in way)
    return all(
        len(word) > 2 or word in _SHORT_WORDS or (directed and word in ("a", "g", "v", "gf")) for word in way
    )
