# An invented spacecraft with typed areas, whose orbit decays before it moves to the Moon.
format: 1
name: Stored typed case
semi_major_axis: 6978 km
eccentricity: 0.001
ltdn: "10:30"
epoch: 2028-03-01
mass_properties: mass.txt
residual_dipole: 0.5
theta: 30
solar_area: 2.5
cos_incidence: 0.9
solar_lever: 30 cm
drag_cd: 2.4
drag_area: 1.5
drag_lever: 0.2
wheel_layout: pyramid
wheel_torque: 50 mNm
wheel_momentum: 8
momentum_bias: [0, -1, 0]
dump_interval: 6 h
thruster_force: 0.5
thruster_lever: 0.4
thruster_isp: 200
space_weather: weather.csv
phases:
  - {name: Waiting, duration: 90 d, lowest_altitude: 450 km, torquer_dipole: 30, b_field_min: 20 uT}
  - {name: At the Moon, duration: 1 yr, central_body: moon, altitude: 100 km, inclination: 90, orbit_maintained: true, required_margin: 1.5}
