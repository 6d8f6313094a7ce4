import java.sql.*;

/** Fills two tables, then joins, groups and updates them. */
public class Main {
    static final int CUSTOMERS = 2_000, SALES = 30_000, ROUNDS = 8;

    public static void main(String[] args) throws SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:"); Statement sql = db.createStatement()) {
            sql.execute("""
                create table customer(id int primary key, city varchar);
                create table sale(id int primary key, customer int, amount decimal(9, 2));
                create index on sale(customer)""");
            fill(db);
            long sum = 0;
            for (int round = 0; round < ROUNDS; round++) {
                sql.execute("update sale set amount = amount + 1 where mod(id, 16) = " + round);
                ResultSet rows = sql.executeQuery("""
                    select city, sum(amount) s from customer c join sale on sale.customer = c.id
                    group by city order by s desc, city""");
                while (rows.next()) sum = sum * 31 + rows.getLong(2) + rows.getString(1).hashCode();
            }
            System.out.println(sum);
        }
    }

    static void fill(Connection db) throws SQLException {
        PreparedStatement customer = db.prepareStatement("insert into customer values (?, ?)");
        for (int i = 0; i < CUSTOMERS; i++) {
            customer.setInt(1, i);
            customer.setString(2, "city " + i % 97);
            customer.execute();
        }
        PreparedStatement sale = db.prepareStatement("insert into sale values (?, ?, ?)");
        for (int i = 0; i < SALES; i++) {
            sale.setInt(1, i);
            sale.setInt(2, i * 31 % CUSTOMERS);
            sale.setInt(3, i % 500);
            sale.execute();
        }
    }
}
