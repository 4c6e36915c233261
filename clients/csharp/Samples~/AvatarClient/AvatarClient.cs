#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net.Sockets;
using Mlreckon;
using UnityEngine;

/// <summary>Joins the server of mlreckon's examples/udp, and shows each of its avatars as a copy of a prefab.</summary>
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
    private readonly List<ulong> gone = new List<ulong>();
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
        Place(view);
        RemoveGone(view);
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

    private void Place(View view)
    {
        foreach (Entity entity in receiver.Entities(view))
        {
            if (!avatars.TryGetValue(entity.Id, out GameObject? avatar))
            {
                avatar = Instantiate(prefab);
                avatars.Add(entity.Id, avatar);
            }
            // That server has z up, and Unity has y up.
            avatar.transform.position = new Vector3((float)entity.Pos.X, (float)entity.Pos.Z, (float)entity.Pos.Y);
            avatar.transform.forward = new Vector3((float)Math.Cos(entity.Facing), 0, (float)Math.Sin(entity.Facing));
        }
    }

    private void RemoveGone(View view)
    {
        gone.Clear();
        foreach (ulong id in avatars.Keys)
        {
            if (!receiver.Draw(view, id, out _))
            {
                gone.Add(id);
            }
        }
        foreach (ulong id in gone)
        {
            Destroy(avatars[id]);
            avatars.Remove(id);
        }
    }
}
