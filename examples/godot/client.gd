# Watches the shooter's server, and keeps a node for each entity. It sends no inputs.
extends Spatial

# The server's JSON, and the time of the snapshot that it went with.
signal message(news, time)
signal drawn

const Receiver := preload("res://receiver.gdns")

# These follow examples/shooter/protocol.go and rules.go, and mlrc_event_kind.
const JOIN := "J"
const ACK := "A"
enum Class { PLAYER, ROCKET }
enum Event { APPEARED = 1, WENT, MESSAGE }

export var port := 7777

var nodes := {}  # by entity ID
var _receiver: Reference = Receiver.new()
var _socket := PacketPeerUDP.new()
var _joined := false


func _ready() -> void:
	if _socket.connect_to_host("127.0.0.1", port) != OK:
		push_error("cannot open a socket to port %d" % port)


func _process(_delta: float) -> void:
	var now := OS.get_ticks_usec()
	_exchange_packets(now)
	var time: int = _receiver.start_frame(now)
	_take_events()
	for id in nodes:
		place(id, time)
	emit_signal("drawn")


# Puts an entity's node as it was at a time on the server's clock, if the entity was there.
func place(id: int, time: int) -> bool:
	var entity: Dictionary = _receiver.draw(id, time)
	if entity.empty():
		return false
	var node: Spatial = nodes[id]
	node.translation = entity.pos
	if node.is_in_group("players"):
		node.rotation.y = entity.facing
		var gun: Spatial = node.get_node("Gun")
		gun.global_transform = Transform(Basis(entity.rotation), entity.pos)
	else:
		node.transform.basis = Basis(entity.rotation)
	return true


func _exchange_packets(now: int) -> void:
	while _socket.get_available_packet_count() > 0:
		var problem: String = _receiver.apply(now, _socket.get_packet())
		if problem.empty():
			_joined = true
		else:
			push_warning(problem)  # a bad packet changes nothing
	if not _joined:
		_send(JOIN, "Godot".to_utf8())
	var ack: PoolByteArray = _receiver.ack(now)
	if not ack.empty():
		_send(ACK, ack)


func _send(kind: String, bytes: PoolByteArray) -> void:
	if _socket.put_packet(kind.to_ascii() + bytes) != OK:
		push_warning("a datagram was not sent")


func _take_events() -> void:
	var event: Dictionary = _receiver.next_event()
	while not event.empty():
		match event.kind:
			Event.APPEARED:
				nodes[event.id] = _add_node(event.class_index)
			Event.MESSAGE:
				emit_signal("message", parse_json(event.data.get_string_from_utf8()), event.time)
			Event.WENT:
				nodes[event.id].free()
				nodes.erase(event.id)
		event = _receiver.next_event()


# The nodes are bare, where a game would instance its own scenes.
func _add_node(class_index: int) -> Spatial:
	var node := Spatial.new()
	if class_index == Class.PLAYER:
		var gun := Spatial.new()
		gun.name = "Gun"
		node.add_child(gun)
		node.add_to_group("players")
	else:
		node.add_to_group("rockets")
	add_child(node)
	return node
