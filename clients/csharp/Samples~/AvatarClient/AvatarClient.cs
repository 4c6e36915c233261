#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net.Sockets;
using Mlreckon;
using UnityEngine;

/// <summary>
/// Joins mlreckon's "go run ./examples/udp server -unity", and shows each of its avatars as a copy of a prefab.
/// That server names Unity's axes, so nothing here is converted.
/// </summary>
public sealed class AvatarClient : MonoBehaviour
{
    // That server expects one of these at the start of each datagram.
    private const byte JoinMessage = (byte)'J', AckMessage = (byte)'A';

    public string host = "127.0.0.1";
    public int port = 7777;
    public GameObject prefab = null!; // set in the Inspector

    private readonly Receiver receiver = new Receiver();
    private readonly Stopwatch clock = Stopwatch.StartNew(); // Time.time would follow the time scale
    private readonly byte[] buffer = new byte[Receiver.MaxPacket];
    private readonly Dictionary<ulong, GameObject> avatars = new Dictionary<ulong, GameObject>();
    private UdpClient? udp;
    private bool joined;

    private void Start()
    {
        Application.runInBackground = true; // or acks stop when the window loses focus
        udp = new UdpClient(host, port);
    }

    private void Update()
    {
        try
        {
            Exchange(udp!.Client);
        }
        catch (SocketException e) when (e.SocketErrorCode is SocketError.ConnectionRefused or SocketError.ConnectionReset)
        {
            // The server is not running yet. The next frame asks again.
        }
        View view = receiver.ViewAt(clock.Elapsed);
        foreach (ReceiverEvent e in receiver.Events(view))
        {
            Handle(e);
        }
        foreach (Entity entity in receiver.Entities(view))
        {
            Place(entity);
        }
    }

    private void OnDestroy() => udp?.Dispose();

    private void Exchange(Socket socket)
    {
        while (socket.Available > 0)
        {
            int size = socket.Receive(buffer);
            joined |= receiver.Apply(clock.Elapsed, buffer.AsSpan(0, size)) == PacketError.None;
        }
        int ackSize = receiver.WriteAck(clock.Elapsed, buffer.AsSpan(1));
        if (ackSize > 0)
        {
            buffer[0] = AckMessage;
            socket.Send(buffer, 1 + ackSize, SocketFlags.None);
        }
        else if (!joined)
        {
            buffer[0] = JoinMessage;
            socket.Send(buffer, 1, SocketFlags.None);
        }
    }

    private void Handle(ReceiverEvent e)
    {
        if (e.Kind == EventKind.Appeared)
        {
            avatars.Add(e.Id, Instantiate(prefab));
        }
        else if (e.Kind == EventKind.Went && avatars.Remove(e.Id, out GameObject? avatar))
        {
            Destroy(avatar);
        }
    }

    private void Place(Entity entity)
    {
        Transform avatar = avatars[entity.Id].transform;
        avatar.position = new Vector3((float)entity.Pos.X, (float)entity.Pos.Y, (float)entity.Pos.Z);
        avatar.eulerAngles = new Vector3(0, (float)entity.Facing, 0);
    }
}
