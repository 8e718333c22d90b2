# An invented spacecraft with a sweep. It has every pointing law, and the tables that 0.2.0 added.
format: 1
name: Stored swept case
remarks: Kept to test later releases.
ephemeris: orbit.opm
products: tensor
center_of_mass_uncertainty: 5 mm
residual_dipole: 0.4 A m2
pointing_error: 0.5 deg
wind: 300 m/s
activity: mean
lifetime: 60 d
orbit_maintained: true
self_shadowing: false
aero: {law: cosine}
srp: {optics: mli, ir: {ca: 0.8, cs: 0.1, cd: 0.1}}
wheel_layout: skew
wheel_torque: 0.2
wheel_momentum: 12
torquer_dipole: 40
thruster_force: 1
thruster_lever: 0.4
thruster_isp: 210
masses:
  - {name: bus, mass: 90, center: [0, 0.01, 0], size: [0.5, 0.6, 0.7], remarks: With its margin}
  - {name: wing, mass: 6, center: [0, 1, 0], i_xx: 0.5, i_yy: 0.2, i_zz: 0.65, i_xy: 0.01}
parts:
  - {name: bus, shape: mesh, file: bus.stl, unit: mm}
  - {name: wing, shape: plate, size: [0.5, 1], center: [0, 1, 0], material: solar_cell, tracks_sun_about: y, hinge: [0.05, 0.5, 0]}
modes:
  - {name: cruising, pointing: nadir, share: 0.5}
  - {name: charging, pointing: sun, axis: -z, secondary: nadir, secondary_axis: x, max_rate: 0.3 deg/s}
  - {name: steering, pointing: yaw_steering, max_rate: 0.2 deg/s}
  - {name: staring, pointing: target, axis: z, off_nadir: 30, slew_time: 2 min}
  - {name: rolling, pointing: spin, axis: x, rate: 0.5 rpm}
  - {name: replay, pointing: timeline, file: attitude.csv, quaternion_order: scalar_last}
  - {name: held, pointing: inertial, quaternion: [1, 0, 0, 0]}
  - {name: safe, pointing: any}
slews:
  - {name: retarget, angle: 20, duration: 2 min, modes: [cruising, held], settle: 10 s, max_rate: 1 deg/s}
burns:
  - {name: trim, force: 2 N, position: [0, 0, -0.35], direction: z, misalignment: 0.5, duration: 1 min}
