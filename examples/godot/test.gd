# Holds the client's nodes to what the server did, by Godot's own arithmetic.
#
# A shot's message says where the server's player stood and aimed. It is opaque to
# mlreckon, so no conversion of axes has touched it.
extends SceneTree

const SHOTS := 100
const ROCKET_MOVES := 500
const MAX_DEGREES := 0.5  # the step of facing and rotation
const MAX_METRES := 0.0001  # a player is always on a step, so only Godot's floats round it
const LEAST_FLIGHT := 10.0  # metres
const FLIGHT_DEGREES := 0.16  # the most that rounded positions turn that flight

var _client: Spatial = preload("res://client.tscn").instance()
var _shots := 0
var _rocket_moves := 0
var _rocket_starts := {}  # by entity ID
var _worst := {}  # error by check
var _failed := false


func _initialize() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--port="):
			_client.port = int(argument.trim_prefix("--port="))
	_client.connect("message", self, "_check_shot")
	_client.connect("drawn", self, "_check_rockets")
	_client.connect("drawn", self, "_finish_when_done")
	root.add_child(_client)


func _finish_when_done() -> void:
	if _failed:
		quit(1)
	elif _shots >= SHOTS and _rocket_moves >= ROCKET_MOVES:
		print("%d shots and %d moves of rockets; the worst errors are %s" % [_shots, _rocket_moves, _worst])
		quit(0)


func _check_shot(news: Dictionary, time: int) -> void:
	if news.kind != "shot":
		return
	var id := int(news.player)
	if not _client.place(id, time):
		_fail("player %d is not drawn at the time of its shot" % id)
		return
	var body: Transform = _client.nodes[id].global_transform
	var gun: Transform = _client.nodes[id].get_node("Gun").global_transform
	var along := _vector(news.along)
	var aimed := Transform().looking_at(along, Vector3.UP)
	_expect("position", body.origin.distance_to(_vector(news.from)), MAX_METRES)
	_expect_angle("facing", -body.basis.z, along.slide(Vector3.UP))
	_expect_angle("gun", -gun.basis.z, along)
	_expect_angle("gun's roll", gun.basis.y, aimed.basis.y)
	_shots += 1


# A rocket, drawn between snapshots, points the way that it has flown.
func _check_rockets() -> void:
	for id in _client.nodes:
		var node: Spatial = _client.nodes[id]
		if not node.is_in_group("rockets"):
			continue
		if not _rocket_starts.has(id):
			_rocket_starts[id] = node.translation
		var flown: Vector3 = node.translation - _rocket_starts[id]
		if flown.length() >= LEAST_FLIGHT:
			_expect_angle("rocket", -node.global_transform.basis.z, flown, MAX_DEGREES + FLIGHT_DEGREES)
			_rocket_moves += 1


func _expect_angle(check: String, got: Vector3, want: Vector3, limit := MAX_DEGREES) -> void:
	_expect(check, rad2deg(got.angle_to(want)), limit)


func _expect(check: String, error: float, limit: float) -> void:
	_worst[check] = max(_worst.get(check, 0.0), error)
	if is_nan(error) or error > limit:
		_fail("%s is out by %f, and may be by %f" % [check, error, limit])


func _fail(reason: String) -> void:
	printerr(reason)
	_failed = true


func _vector(json: Dictionary) -> Vector3:
	return Vector3(json.X, json.Y, json.Z)
